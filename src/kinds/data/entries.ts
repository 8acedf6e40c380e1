import type { FieldErrors } from "../../kube/field-errors.ts";
import { equal } from "../../kube/json.ts";
import { configKeyFault } from "../../kube/names.ts";

export type Data = { [key: string]: string };

/** What a ConfigMap or a Secret can hold. */
export const MAX_DATA_BYTES = 1024 * 1024;

/** Checks the keys, and returns the size of the values. No value is ever shown. */
export function checkData(
  field: string,
  data: Data | undefined,
  sizeOf: (value: string) => number,
  errors: FieldErrors,
): number {
  let size = 0;
  for (const key in data) {
    const fault = configKeyFault(key);
    if (fault) errors.invalid(`${field}[${key}]`, key, fault);
    size += sizeOf(data[key] ?? "");
  }
  return size;
}

/** The number of bytes in padded base64, which is what decoding yields. */
export function decodedLength(base64: string): number {
  return (base64.length / 4) * 3 - (base64.endsWith("==") ? 2 : Number(base64.endsWith("=")));
}

export function checkFrozen<T extends { kind: string; immutable?: boolean }>(
  object: T,
  old: T,
  fields: readonly (keyof T & string)[],
  errors: FieldErrors,
): void {
  if (!old.immutable) return;
  for (const field of ["immutable" as const, ...fields]) {
    // The server tells an empty map from none, except in a ConfigMap's data, which it defaults to one.
    const addsEmpty = !object[field] && errors.isSentEmpty(field) && !(object.kind === "ConfigMap" && field === "data");
    if (equal(object[field], old[field]) && !addsEmpty) continue;
    errors.forbidden(field, "field is immutable once immutable is true: delete the object and create it anew");
  }
}
