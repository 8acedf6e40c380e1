import type { DeleteOptions } from "../../../schemas/types/meta-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import type { DeepReadonly } from "../../kube/json.ts";
import { checkEnum } from "./values.ts";

export const UNSAFE = "ignoreStoreReadErrorWithClusterBreakingPotential";

const NOT_WITH_UNSAFE = [
  "dryRun",
  "gracePeriodSeconds",
  "orphanDependents",
  "preconditions",
  "propagationPolicy",
] as const;

/** The forced deletion of an object that cannot be read takes no other option. */
export function checkUnsafeDeletion(options: DeepReadonly<DeleteOptions>, errors: FieldErrors): void {
  const other = options[UNSAFE] && NOT_WITH_UNSAFE.find((option) => options[option] !== undefined);
  if (other) errors.invalid(UNSAFE, true, `it cannot go with ${other}`);
}

/** The options of a deletion, or those in an Eviction. */
export function checkDeleteOptions(options: DeepReadonly<DeleteOptions>, errors: FieldErrors): void {
  const { propagationPolicy, orphanDependents, dryRun } = options;
  if (propagationPolicy !== undefined && orphanDependents !== undefined) {
    errors.invalid("propagationPolicy", propagationPolicy, "set it or the older orphanDependents, not both");
  }
  checkEnum("propagationPolicy", propagationPolicy, ["Foreground", "Background", "Orphan"], errors);
  checkEnum(
    "dryRun",
    dryRun?.find((stage) => stage !== "All"),
    ["All"],
    errors,
  );
}
