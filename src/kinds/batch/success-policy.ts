import type { JobSpec } from "../../../schemas/types/batch-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { byteLength, checkName, checkRange } from "../checks/values.ts";
import { countIndexes, indexesFault } from "./indexes.ts";

const MAX_RULES = 20;
const MAX_INDEXES_LENGTH = 64 * 1024;

export function checkSuccessPolicy({ successPolicy, completions = 0 }: JobSpec, errors: FieldErrors): void {
  if (!successPolicy) return;
  const { rules } = successPolicy;
  if (!rules?.length) errors.required("successPolicy.rules", "expected at least one rule");
  else if (rules.length > MAX_RULES) errors.tooMany("successPolicy.rules", rules.length, MAX_RULES);

  errors.each("successPolicy.rules", rules, ({ succeededIndexes: indexes, succeededCount }) => {
    if (indexes === undefined) {
      if (succeededCount === undefined) errors.required("", "set succeededIndexes, succeededCount or both");
      checkRange("succeededCount", succeededCount, 0, completions, errors);
      return;
    }
    if (byteLength(indexes) > MAX_INDEXES_LENGTH) errors.tooLong("succeededIndexes", MAX_INDEXES_LENGTH);
    const count = countIndexes(indexes, completions);
    checkName("succeededIndexes", indexes, (list) => indexesFault(list, completions), errors);
    checkRange("succeededCount", succeededCount, 0, Math.min(count ?? 0, completions), errors);
  });
}
