import type { NodeSelectorTerm, Toleration } from "../../../../schemas/types/core-v1.ts";
import { copy } from "../../../kube/json.ts";
import type { Kinds, ObjectOf } from "../../../kube/objects.ts";
import { allContainers } from "../../../kube/pods.ts";
import { controlledBy, revisionHash } from "./owned.ts";

type Pod = Kinds["v1/Pod"];
type PodOwner = ObjectOf<
  "v1/ReplicationController" | "apps/v1/ReplicaSet" | "apps/v1/StatefulSet" | "apps/v1/DaemonSet" | "batch/v1/Job"
>;

const COMPLETION_INDEX = "batch.kubernetes.io/job-completion-index";
const DAEMON_TOLERATIONS = [
  ["not-ready", "NoExecute"],
  ["unreachable", "NoExecute"],
  ["disk-pressure", "NoSchedule"],
  ["memory-pressure", "NoSchedule"],
  ["pid-pressure", "NoSchedule"],
  ["unschedulable", "NoSchedule"],
];

/** The Pod of a ReplicaSet or a ReplicationController, and the start of every other. */
export function replicaPod(owner: PodOwner): Pod {
  const { metadata: { labels, annotations, finalizers } = {}, spec = { containers: [] } } = owner.spec.template ?? {};
  const { name, namespace } = owner.metadata;
  const ownerReferences = controlledBy(owner);
  const metadata = { generateName: `${name}-`, namespace, labels, annotations, finalizers, ownerReferences };
  return copy({ apiVersion: "v1", kind: "Pod", metadata, spec });
}

export function statefulPod(set: Kinds["apps/v1/StatefulSet"], ordinal: number): Pod {
  const pod = replicaPod(set);
  const { metadata, spec } = pod;
  const name = `${set.metadata.name}-${ordinal}`;
  metadata.name = spec.hostname = name;
  spec.subdomain = set.spec.serviceName;
  metadata.labels = {
    ...metadata.labels,
    "apps.kubernetes.io/pod-index": String(ordinal),
    "controller-revision-hash": `${set.metadata.name}-${revisionHash(set.spec.template)}`,
    "statefulset.kubernetes.io/pod-name": name,
  };
  const claims = (set.spec.volumeClaimTemplates ?? []).map((claim) => claim.metadata?.name ?? "");
  if (claims.length === 0) return pod;
  spec.volumes = [
    ...claims.map((claim) => ({ name: claim, persistentVolumeClaim: { claimName: `${claim}-${name}` } })),
    ...(spec.volumes ?? []).filter((volume) => !claims.includes(volume.name)),
  ];
  return pod;
}

export function daemonPod(set: Kinds["apps/v1/DaemonSet"], node: string): Pod {
  const pod = replicaPod(set);
  const { metadata, spec } = pod;
  metadata.labels = {
    ...metadata.labels,
    "controller-revision-hash": revisionHash(set.spec.template),
    "pod-template-generation": set.metadata.annotations?.["deprecated.daemonset.template.generation"] ?? "1",
  };
  const taints = spec.hostNetwork ? [...DAEMON_TOLERATIONS, ["network-unavailable", "NoSchedule"]] : DAEMON_TOLERATIONS;
  for (const [taint, effect] of taints) {
    tolerate((spec.tolerations ??= []), { key: `node.kubernetes.io/${taint}`, operator: "Exists", effect });
  }
  // The controller has already held the node against the template's own terms.
  const term: NodeSelectorTerm = { matchFields: [{ key: "metadata.name", operator: "In", values: [node] }] };
  ((spec.affinity ??= {}).nodeAffinity ??= {}).requiredDuringSchedulingIgnoredDuringExecution = {
    nodeSelectorTerms: [term],
  };
  return pod;
}

function tolerate(tolerations: Toleration[], added: Toleration): void {
  const index = tolerations.findIndex(
    ({ key, operator, effect }) => key === added.key && operator === added.operator && effect === added.effect,
  );
  tolerations[index === -1 ? tolerations.length : index] = added;
}

/** `index` matters only to an Indexed Job. */
export function jobPod(job: Kinds["batch/v1/Job"], index: number): Pod {
  const pod = replicaPod(job);
  const { metadata, spec } = pod;
  (metadata.finalizers ??= []).push("batch.kubernetes.io/job-tracking");
  if (job.spec.completionMode !== "Indexed") return pod;

  spec.hostname = `${job.metadata.name}-${index}`;
  metadata.generateName = `${spec.hostname}-`;
  (metadata.labels ??= {})[COMPLETION_INDEX] = String(index);
  (metadata.annotations ??= {})[COMPLETION_INDEX] = String(index);
  if (job.spec.backoffLimitPerIndex !== undefined) {
    metadata.annotations["batch.kubernetes.io/job-index-failure-count"] = "0";
  }
  for (const container of allContainers(pod)) {
    if (container.env?.some(({ name }) => name === "JOB_COMPLETION_INDEX")) continue;
    const fieldRef = { fieldPath: `metadata.labels['${COMPLETION_INDEX}']` };
    (container.env ??= []).push({ name: "JOB_COMPLETION_INDEX", valueFrom: { fieldRef } });
  }
  return pod;
}
