import type { FieldErrors, PathStep } from "../../kube/field-errors.ts";
import { isRepeat } from "./values.ts";

/** Reports each item whose key an earlier item has, at `step[index].field`. An `undefined` key is skipped. */
export function checkDistinct<T>(
  step: PathStep,
  items: readonly T[] | undefined,
  field: string,
  keyOf: (item: T) => unknown,
  errors: FieldErrors,
): void {
  if (!items || items.length < 2) return;
  const seen = new Set<unknown>();
  errors.each(step, items, (item) => {
    const key = keyOf(item);
    if (key !== undefined && isRepeat(seen, key)) errors.duplicate(field, key);
  });
}
