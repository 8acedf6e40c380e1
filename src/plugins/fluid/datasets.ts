import type { NodeAffinity, Volume } from "../../../schemas/types/core-v1.ts";
import { type DeepReadonly, getKey } from "../../kube/json.ts";
import type { Kinds, ObjectHeader } from "../../kube/objects.ts";
import type { Labels } from "../../kube/selector.ts";
import type { MutateContext } from "../../pipeline/plugin.ts";
import { Refusal } from "../refusal.ts";

export type Pod = Kinds["v1/Pod"];
export type PodContext = MutateContext<Pod>;

const API_VERSION = "data.fluid.io/v1alpha1";
const SKIP_PRECHECK = "sidecar.fluid.io/skip-precheck";
const RUNTIME_KINDS: Labels = {
  alluxio: "AlluxioRuntime",
  cache: "CacheRuntime",
  efc: "EFCRuntime",
  goosefs: "GooseFSRuntime",
  jindo: "JindoRuntime",
  juicefs: "JuiceFSRuntime",
  thin: "ThinRuntime",
  vineyard: "VineyardRuntime",
};

interface Dataset extends ObjectHeader {
  status?: { phase?: string; conditions?: { type?: string; message?: string }[]; runtimes?: { type?: string }[] };
}

interface Runtime extends ObjectHeader {
  spec?: { fuse?: { nodeSelector?: Labels; metrics?: { scrapeTarget?: string } }; client?: { nodeSelector?: Labels } };
  status?: { cacheAffinity?: NodeAffinity };
}

/** A claim that stands for a Dataset. */
export interface DatasetClaim {
  readonly claim: string;
  readonly dataset: string;
  readonly datasetUid: string | undefined;
  /** Such as `alluxio`. */
  readonly type: string;
  readonly runtime: DeepReadonly<Runtime>;
}

export function fluidKinds(): string[] {
  return ["Dataset", ...Object.values(RUNTIME_KINDS)].map((kind) => `${API_VERSION}/${kind}`);
}

export function faultIn({ claim, dataset }: Pick<DatasetClaim, "claim" | "dataset">, problem: string): Refusal {
  return new Refusal(`claim "${claim}" uses Dataset "${dataset}", ${problem}`);
}

export function claimNameOf({ persistentVolumeClaim }: Volume): string | undefined {
  return persistentVolumeClaim?.claimName;
}

/** The Pod's volumes that refer to any of the claims. */
export function volumesOf({ spec }: Pod, claims: readonly DatasetClaim[]): Volume[] {
  return spec.volumes?.filter((volume) => claims.some(({ claim }) => claim === claimNameOf(volume))) ?? [];
}

/** The dataset claims among the Pod's volumes, sorted by name. */
export async function findDatasetClaims(context: PodContext): Promise<DatasetClaim[]> {
  const names = new Set(context.object.spec.volumes?.flatMap((volume) => claimNameOf(volume) || []));
  const found: DatasetClaim[] = [];
  for (const name of [...names].sort()) {
    const claim = await context.cluster.get("v1/PersistentVolumeClaim", name);
    if (!claim) throw new Refusal(`claim "${name}" does not exist: create it, or its Dataset, before the pod`);
    const dataset = datasetNameOf(claim.metadata.labels ?? {}, name);
    if (dataset !== undefined) found.push(await resolve(name, dataset, context));
  }
  return found;
}

function datasetNameOf(labels: Labels, claim: string): string | undefined {
  const owner = labels["fluid.io/managed-by"] ?? labels["fluid.io/wrapped-by"];
  return owner ?? (Object.keys(labels).some((key) => key.startsWith("fluid.io/s-")) ? claim : undefined);
}

async function resolve(claim: string, dataset: string, { object, cluster }: PodContext): Promise<DatasetClaim> {
  const fault = (problem: string): Refusal => faultIn({ claim, dataset }, problem);
  const found: DeepReadonly<Dataset> | undefined = await cluster.get(`${API_VERSION}/Dataset`, dataset);
  if (!found) throw fault("which does not exist");

  const { phase, conditions, runtimes } = found.status ?? {};
  if ((!phase || phase === "NotBound") && object.metadata.annotations?.[SKIP_PRECHECK] !== "true") {
    const cause = conditions?.find(({ type }) => type === "NotReady")?.message;
    throw fault(
      `which is not bound${cause ? ` (${cause})` : ""}: wait for it, or annotate the pod ${SKIP_PRECHECK}=true`,
    );
  }

  const type = runtimes?.[0]?.type;
  if (!type) throw fault("whose status names no runtime yet");
  const kind = getKey(RUNTIME_KINDS, type);
  if (!kind) throw fault(`whose runtime has the type "${type}": expected ${Object.keys(RUNTIME_KINDS).join(", ")}`);
  const runtime = await cluster.get(`${API_VERSION}/${kind}`, dataset);
  if (!runtime) throw fault(`whose ${kind} does not exist`);
  return { claim, dataset, datasetUid: found.metadata.uid, type, runtime };
}
