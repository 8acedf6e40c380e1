// The status subresource of the kinds that keep Pods running, which their controllers write.
import type { FieldErrors } from "../../kube/field-errors.ts";
import type { ObjectHeader } from "../../kube/objects.ts";
import { dropDisabled, type GatedFields } from "../checks/disabled.ts";
import { checkNonNegative } from "../checks/values.ts";
import { defineStatus, type StatusDefinition } from "../define-status.ts";

/** Only the counts are typed. */
type Counts = { [field: string]: number | undefined };
type Workload = ObjectHeader & { status?: Counts };

const GATED: GatedFields<Workload>[] = [
  {
    gate: "DeploymentReplicaSetTerminatingReplicas",
    fields: ["terminatingReplicas"],
    holders: ({ status }) => [status],
  },
];

const READY = ["readyReplicas", "availableReplicas"];

export const deploymentStatus = defineStatus({ ...counting([...READY, "updatedReplicas"]), keeps: ["labels"] });
export const statefulSetStatus = defineStatus(counting([...READY, "updatedReplicas", "currentReplicas"]));
export const replicaSetStatus = defineStatus(counting([...READY, "fullyLabeledReplicas"]));
export const daemonSetStatus = counting([]);

/** `subsets` are the counts that `replicas` bounds. */
function counting(subsets: readonly string[]): StatusDefinition<Workload> {
  return {
    prepare: (workload, old, { server }) => dropDisabled(GATED, workload, old, server.gates),
    checkUpdate: ({ status = {} }, old, errors) =>
      errors.at("status", status, (counts) => checkCounts(counts, old.status ?? {}, subsets, errors)),
  };
}

function checkCounts(counts: Counts, old: Counts, subsets: readonly string[], errors: FieldErrors): void {
  const { replicas = 0, readyReplicas = 0, availableReplicas = 0, collisionCount = -1 } = counts;
  for (const [field, count] of Object.entries(counts)) {
    if (typeof count === "number") checkNonNegative(field, count, errors);
  }
  for (const field of subsets) {
    const count = counts[field] ?? 0;
    if (count > replicas) errors.invalid(field, count, "expected at most status.replicas");
  }
  if (availableReplicas > readyReplicas) {
    errors.invalid("availableReplicas", availableReplicas, "expected at most status.readyReplicas");
  }
  if (old.collisionCount !== undefined && collisionCount < old.collisionCount) {
    errors.invalid("collisionCount", counts.collisionCount, `it cannot fall below the old ${old.collisionCount}`);
  }
}
