import type { FieldErrors, PathStep } from "../../kube/field-errors.ts";
import { equal, getKey, isObject } from "../../kube/json.ts";
import { parseQuantity } from "../../kube/values/quantity.ts";

/** The fields of built-in kinds that hold a quantity, or a map of them. */
const QUANTITY_FIELDS = new Set(["limits", "requests", "overhead", "capacity", "hard", "sizeLimit", "divisor"]);

/** Whether the server sees no change between two decoded values: `1Gi` equals `1073741824`, and `[]` equals null. */
export function isUnchanged(value: unknown, old: unknown): boolean {
  return equal(value, old) || meansTheSame(value, old, false);
}

export function changedFields<T extends object>(value: T, old: T): string[] {
  return Object.keys({ ...value, ...old }).filter((key) => {
    const [now, before] = [value[key as keyof T], old[key as keyof T]];
    return !equal(now, before) && !meansTheSame(now, before, QUANTITY_FIELDS.has(key));
  });
}

export function checkImmutable(step: PathStep, value: unknown, old: unknown, errors: FieldErrors): void {
  // Users and their tools search for "field is immutable".
  if (!isUnchanged(value, old)) errors.invalid(step, value, "field is immutable: to change it, create the object anew");
}

function meansTheSame(a: unknown, b: unknown, isQuantity: boolean): boolean {
  if (a === b || (isNothing(a) && isNothing(b))) return true;
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && a.every((item, index) => meansTheSame(item, b[index], false));
  }
  if (isObject(a) && isObject(b)) {
    return Object.keys({ ...a, ...b }).every((key) =>
      meansTheSame(getKey(a, key), getKey(b, key), isQuantity || QUANTITY_FIELDS.has(key)),
    );
  }
  if (!isQuantity || typeof a !== "string" || typeof b !== "string") return false;
  const other = parseQuantity(b);
  return other !== undefined && parseQuantity(a)?.compare(other) === 0;
}

function isNothing(value: unknown): boolean {
  return value === undefined || value === null || (Array.isArray(value) && value.length === 0);
}

/** Decoding cuts a time to the second, as storage will. The server's rules still see the fraction that was `sent`. */
export function withFraction(time: string | undefined, sent: unknown): string | undefined {
  const fraction = typeof sent === "string" && /[.,](\d{0,8}[1-9])/.exec(sent)?.[1];
  return fraction ? time?.replace("Z", `.${fraction}Z`) : time;
}
