// A manifest lacks what the cluster did to it since, and some rules of an update depend on that.
import { copy, isObject, type JsonObject } from "../../kube/json.ts";
import { type Kinds, type KubeObject, kindNameOf } from "../../kube/objects.ts";
import { PatchError } from "../../patch/patch-error.ts";
import { type Remark, remark, type Venue, type Write } from "../judgement.ts";
import type { Via } from "../repository/unit.ts";
import { type Live, sentAs } from "./sending.ts";

export interface Running extends Live {
  /** The fields of `spec` that a cluster chose, and for which a value was made up. */
  readonly invented: readonly string[];
  /** One for each such field that the new manifest sets. */
  readonly warnings: readonly Remark[];
}

const ADDRESSES: Record<string, string> = { IPv4: "10.96.0.10", IPv6: "fd00::10" };

/** What `write.object`, an earlier manifest, has become by the time that `next` is sent. */
export async function running(venue: Venue, write: Write, via: Via, next: KubeObject): Promise<Running> {
  const manifest = write.object;
  if (manifest.metadata.uid) return { object: manifest, invented: [], warnings: [] };
  const object = await created(venue, write, via);
  const guesses = new Guesses(object, next);
  if (kindNameOf(object) === "v1/Service") allocate(object as unknown as Kinds["v1/Service"], guesses);
  if (kindNameOf(object) === "v1/PersistentVolumeClaim") {
    bind(object as unknown as Kinds["v1/PersistentVolumeClaim"], guesses);
  }
  return { object, manifest, invented: guesses.invented, warnings: guesses.warnings };
}

/** The manifest may well be older than the rules, so none of them is asked. */
async function created({ admission, reader }: Venue, write: Write, via: Via): Promise<KubeObject> {
  try {
    const object = sentAs(via, write.object, undefined, admission.loaded());
    const pending = await admission.begin({ ...write, object, fieldValidation: "Ignore" }, { reader });
    if ("allowed" in pending) return copy(write.object);
    await pending.mutate();
    pending.prepare();
    return pending.object as KubeObject;
  } catch (error) {
    if (error instanceof PatchError) return created({ admission, reader }, write, "create");
    throw error;
  }
}

/** Fills in what a cluster would have. If the new manifest pins such a field, it is taken to have pinned it right. */
class Guesses {
  readonly invented: string[] = [];
  readonly warnings: Remark[] = [];
  readonly pinned: JsonObject;
  readonly #spec: JsonObject;

  constructor(object: KubeObject, next: KubeObject) {
    this.#spec = isObject(object.spec) ? object.spec : {};
    this.pinned = isObject(next.spec) ? next.spec : {};
  }

  fill(field: string, guess: JsonObject[string], pinned = this.pinned[field]): void {
    if (this.#spec[field] !== undefined) return;
    this.#spec[field] = pinned || guess;
    const message = "the cluster has already chosen this, and refuses any other value";
    if (pinned) this.warnings.push(remark("rules", "warning", message, `spec.${field}`));
    else this.invented.push(field);
  }
}

function allocate({ spec }: Kinds["v1/Service"], guesses: Guesses): void {
  if (!isObject(spec as unknown) || spec.type === "ExternalName") return;
  if (spec.type === "LoadBalancer" && spec.externalTrafficPolicy === "Local")
    guesses.fill("healthCheckNodePort", 30_000);
  if (spec.clusterIP) return;
  const { clusterIP, clusterIPs } = guesses.pinned;
  const listed = Array.isArray(clusterIPs) ? clusterIPs : [];
  const first = clusterIP || listed[0];
  const families = Array.isArray(spec.ipFamilies) ? spec.ipFamilies : ["IPv4"];
  const addresses = families.map((family, index) => String((index > 0 && listed[index]) || ADDRESSES[family]));
  guesses.fill("clusterIP", addresses[0], first === "None" ? null : first);
  spec.clusterIPs = [spec.clusterIP ?? "", ...addresses.slice(1)];
  guesses.invented.push("clusterIPs");
}

function bind(claim: Kinds["v1/PersistentVolumeClaim"], guesses: Guesses): void {
  const { metadata, spec } = claim;
  if (!isObject(spec as unknown)) return;
  // A claim that names neither a class nor a volume got the platform's default class.
  if (!spec.volumeName) guesses.fill("storageClassName", "default");
  guesses.fill("volumeName", `pvc-${metadata.uid}`);
  claim.status = { phase: "Bound", accessModes: spec.accessModes, capacity: spec.resources?.requests };
}
