import type { FieldErrors, PathStep } from "../../kube/field-errors.ts";

/** A list that names some things, or has only "*" for all of them. */
export function checkWildcardList(step: PathStep, items: readonly string[] | undefined, errors: FieldErrors): void {
  if (!items?.length) errors.required(step, 'expected at least one item, or "*"');
  else if (items.length > 1 && items.includes("*")) errors.invalid(step, undefined, '"*" must stand alone');
}
