import type { ObjectMeta } from "../../../schemas/types/meta-v1.ts";
import { copy } from "../../kube/json.ts";
import type { Kinds, KubeObject } from "../../kube/objects.ts";
import { timestampOf } from "../../kube/values/timestamp.ts";
import type { KindSchema } from "../../schema/schemas.ts";
import { setCondition } from "../registry/conditions.ts";
import { DEFINITIONS, hasTrait, storageKeyOf } from "../registry/traits.ts";
import type { DeleteOptions } from "./delete-options.ts";

export const DEFINITION_FINALIZER = "customresourcecleanup.apiextensions.k8s.io";

const FINALIZERS: Record<string, string> = { Orphan: "orphan", Foreground: "foregroundDeletion" };
/** A timestamp has four digits for its year. */
const LAST_TIME = Date.UTC(9999, 11, 31);

/** What a DELETE does to an object. */
export interface Deletion {
  /** The object to store first, marked as being deleted. */
  readonly marked?: KubeObject;
  readonly removes: boolean;
}

/** Whether finalizers keep an object that is being deleted. */
export function isHeld(kind: KindSchema, object: KubeObject): boolean {
  const own = storageKeyOf(kind) === "namespaces" ? (object as Kinds["v1/Namespace"]).spec?.finalizers : [];
  return Boolean(object.metadata.finalizers?.length || own?.length);
}

export function planDeletion(kind: KindSchema, live: KubeObject, options: DeleteOptions, now: Date): Deletion {
  const resource = storageKeyOf(kind);
  const marked = copy(live);
  const { metadata } = marked;
  const isFirst = !metadata.deletionTimestamp;

  // These two wait for what they contain.
  if (resource === DEFINITIONS && isFirst) return { marked: markDefinition(marked, now), removes: false };
  if (resource === "namespaces" && !isFirst && (live as Kinds["v1/Namespace"]).spec?.finalizers?.length)
    return { removes: false };
  // Only for a Namespace does `orphanDependents: false` ask for the foreground.
  const isForeground = resource === "namespaces" && isFirst && options.orphanDependents === false;
  const policy = isForeground ? { propagationPolicy: "Foreground" } : options;
  if (resource !== "events") setPolicyFinalizer(metadata, policy, hasTrait(kind, "orphansByDefault"));
  if (resource === "namespaces" && isFirst) {
    metadata.deletionTimestamp = timestampOf(now);
    return { marked: { ...marked, status: { ...(marked.status as object), phase: "Terminating" } }, removes: false };
  }

  const isPod = resource === "pods";
  if (!isPod && !isHeld(kind, marked)) return { removes: true };
  if (isFirst) {
    if (metadata.generation) metadata.generation++;
    setDeadline(metadata, now.getTime(), isPod ? gracePeriodOf(live as Kinds["v1/Pod"] & KubeObject, options) : 0);
  } else if (!metadata.deletionGracePeriodSeconds) {
    if (!isHeld(kind, marked)) return { removes: true };
    metadata.deletionGracePeriodSeconds = 0;
  } else if (!shortenGrace(metadata, options, now)) return { removes: false };
  return { marked, removes: !metadata.deletionGracePeriodSeconds && !isHeld(kind, marked) };
}

/** Tells the garbage collector what to do with the dependents. With no policy, a finalizer that is there decides. */
function setPolicyFinalizer(metadata: ObjectMeta, options: DeleteOptions, orphansByDefault: boolean): void {
  const { orphanDependents, propagationPolicy } = options;
  const finalizers = metadata.finalizers ?? [];
  const own = finalizers.find((name) => Object.values(FINALIZERS).includes(name));
  const policy = orphanDependents === undefined ? propagationPolicy : orphanDependents ? "Orphan" : "Background";
  const wanted = policy ? FINALIZERS[policy] : (own ?? (orphansByDefault ? "orphan" : undefined));
  if (wanted === own) return;
  metadata.finalizers = [...finalizers.filter((name) => name !== own), ...(wanted ? [wanted] : [])];
  if (metadata.finalizers.length === 0) delete metadata.finalizers;
}

/** A Pod that runs nowhere has nothing to wait for. */
function gracePeriodOf({ spec, status }: Kinds["v1/Pod"], options: DeleteOptions): number {
  if (!spec.nodeName || status?.phase === "Failed" || status?.phase === "Succeeded") return 0;
  const seconds = Number(options.gracePeriodSeconds ?? spec.terminationGracePeriodSeconds ?? 0);
  return seconds < 0 ? 1 : seconds;
}

/** A later DELETE can only bring the deadline forward. */
function shortenGrace(metadata: ObjectMeta, { gracePeriodSeconds: asked }: DeleteOptions, now: Date): boolean {
  const granted = Number(metadata.deletionGracePeriodSeconds);
  const seconds = asked !== undefined && asked < 0 ? 1 : (asked ?? granted);
  if (seconds >= granted) return false;
  const start = Date.parse(metadata.deletionTimestamp as string) - granted * 1000;
  if (start + seconds * 1000 >= now.getTime()) setDeadline(metadata, start, seconds);
  else {
    metadata.deletionTimestamp = timestampOf(now);
    metadata.deletionGracePeriodSeconds = Math.min(seconds, 1);
  }
  return true;
}

function setDeadline(metadata: ObjectMeta, start: number, seconds: number): void {
  metadata.deletionTimestamp = timestampOf(new Date(Math.min(start + seconds * 1000, LAST_TIME)));
  metadata.deletionGracePeriodSeconds = seconds;
}

function markDefinition(crd: KubeObject, now: Date): KubeObject {
  crd.metadata.deletionTimestamp = timestampOf(now);
  crd.metadata.finalizers = [...new Set([...(crd.metadata.finalizers ?? []), DEFINITION_FINALIZER])];
  const message = "its objects are about to be deleted";
  setCondition(crd, { type: "Terminating", status: "True", reason: "InstanceDeletionPending", message }, now);
  return crd;
}
