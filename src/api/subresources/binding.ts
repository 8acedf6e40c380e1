import type { Binding } from "../../../schemas/types/core-v1.ts";
import { copy } from "../../kube/json.ts";
import type { Kinds, KubeObject } from "../../kube/objects.ts";
import type { KindSchema } from "../../schema/schemas.ts";
import type { Call } from "../cluster.ts";
import { conflict, Refusal, unclassified } from "../errors.ts";
import { setCondition } from "../registry/conditions.ts";
import { checkPreconditions, getStored, retrying } from "../registry/stored.ts";
import { type Answer, success } from "../request.ts";
import { admitBody } from "../write/admit.ts";
import { commit } from "../write/commit.ts";

type Pod = Kinds["v1/Pod"] & KubeObject;

/** Assigns a Pod to a node, through `pods/binding` or the older `bindings`. */
export async function bind({ cluster, request, kind }: Call): Promise<Answer> {
  const bindingKind = cluster.schemas.find("v1", "Binding") as KindSchema;
  const binding = await admitBody({ cluster, request, kind }, bindingKind).catch(asTheServerDoes);
  const { name = "", uid, resourceVersion, annotations, labels } = binding.metadata;
  const call = { cluster, request: { ...request, name }, kind: cluster.schemas.find("v1", "Pod") as KindSchema };

  await retrying(call, () => {
    const stored = getStored(call);
    checkPreconditions(call, stored, { uid, resourceVersion });
    const pod = copy(stored as Pod);
    const obstacle = obstacleOf(pod);
    if (obstacle) throw conflict({ group: "", resource: "pods/binding" }, name, obstacle);

    pod.spec.nodeName = (binding as Partial<Binding>).target?.name;
    if (annotations) pod.metadata.annotations = { ...pod.metadata.annotations, ...annotations };
    if (cluster.server.gates.PodTopologyLabelsAdmission && labels)
      pod.metadata.labels = { ...pod.metadata.labels, ...labels };
    if (cluster.server.gates.ClearingNominatedNodeNameAfterBinding) delete pod.status?.nominatedNodeName;
    setCondition(pod, { type: "PodScheduled", status: "True", lastProbeTime: null }, cluster.server.now());
    return commit(call, stored, pod, request.query.has("dryRun"));
  });
  return { code: 201, body: success({ code: 201 }) };
}

function obstacleOf({ metadata, spec }: Pod): string | undefined {
  if (metadata.deletionTimestamp) return "the Pod is being deleted";
  if (spec.nodeName) return `the Pod is already assigned to the node "${spec.nodeName}"`;
  return spec.schedulingGates?.length ? "the Pod still has scheduling gates" : undefined;
}

/** The API server answers a Binding without a proper target as if the fault were its own. */
function asTheServerDoes(error: unknown): never {
  const isBadTarget =
    error instanceof Refusal && error.status.details?.causes?.some(({ field }) => field?.startsWith("target."));
  throw isBadTarget ? unclassified(error.message) : error;
}
