import type { JobSpec } from "../../../schemas/types/batch-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { byteLength, checkRange } from "../checks/values.ts";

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
    if (count === undefined) {
      errors.invalid("succeededIndexes", indexes, `expected ascending indexes below ${completions}, such as "1,3-5"`);
    }
    checkRange("succeededCount", succeededCount, 0, Math.min(count ?? 0, completions), errors);
  });
}

/** How many indexes a list such as "1,3-5" names, or nothing if it is malformed. */
function countIndexes(list: string, completions: number): number | undefined {
  let count = 0;
  let previous = -1;
  for (const range of list ? list.split(",") : []) {
    const [, from, to] = /^\+?(\d+)(?:-\+?(\d+))?$/.exec(range) ?? [];
    const first = Number(from);
    const last = Number(to ?? from);
    if (!from || first <= previous || last >= completions || (to && last <= first)) return undefined;
    count += last - first + 1;
    previous = last;
  }
  return count;
}
