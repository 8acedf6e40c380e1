import type { DeleteOptions } from "../../../schemas/types/meta-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import type { DeepReadonly } from "../../kube/json.ts";
import { checkEnum } from "./values.ts";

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
