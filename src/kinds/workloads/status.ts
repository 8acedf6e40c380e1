// The status subresource of the kinds that run Pods, which their controllers write.
import type { FieldErrors } from "../../kube/field-errors.ts";
import { copy } from "../../kube/json.ts";
import { pathSegmentFault } from "../../kube/names.ts";
import type { ObjectHeader } from "../../kube/objects.ts";
import { checkNonNegative } from "../checks/values.ts";
import { defineKind, type KindDefinition } from "../define-kind.ts";

/** Only the counts are typed. */
type Counts = { [field: string]: number | undefined };
type Workload = ObjectHeader & { spec: object; status?: Counts };

const SUBSETS = ["availableReplicas", "currentReplicas", "fullyLabeledReplicas", "readyReplicas", "updatedReplicas"];

const definition = {
  name: pathSegmentFault,
  allowsBareFinalizers: true,

  prepare(workload, { old, server }) {
    if (!old) return;
    workload.spec = copy(old.spec);
    if (!server.gates.DeploymentReplicaSetTerminatingReplicas && old.status?.terminatingReplicas === undefined) {
      delete workload.status?.terminatingReplicas;
    }
  },

  checkUpdate({ status }, old, errors) {
    errors.at("status", status, (counts) => checkCounts(counts, old.status ?? {}, errors));
  },
} satisfies KindDefinition<Workload>;

export const workloadStatus = defineKind<Workload>(definition);

export const deploymentStatus = defineKind<Workload>({
  ...definition,

  prepare(deployment, write) {
    definition.prepare(deployment, write);
    if (write.old?.metadata.labels) deployment.metadata.labels = copy(write.old.metadata.labels);
    else delete deployment.metadata.labels;
  },
});

function checkCounts(counts: Counts, old: Counts, errors: FieldErrors): void {
  const { replicas = 0, readyReplicas = 0, availableReplicas = 0, collisionCount = -1 } = counts;
  for (const [field, count] of Object.entries(counts)) {
    if (typeof count === "number") checkNonNegative(field, count, errors);
  }
  for (const field of SUBSETS) {
    const count = counts[field];
    if (count !== undefined && count > replicas) errors.invalid(field, count, "expected at most status.replicas");
  }
  if (availableReplicas > readyReplicas) {
    errors.invalid("availableReplicas", availableReplicas, "expected at most status.readyReplicas");
  }
  if (old.collisionCount !== undefined && collisionCount < old.collisionCount) {
    errors.invalid("collisionCount", counts.collisionCount, `it cannot fall below the old ${old.collisionCount}`);
  }
}
