// What device classes, claims and slices share.

import type { FieldErrors } from "../../kube/field-errors.ts";
import { isObject } from "../../kube/json.ts";
import { stringifyJson } from "../../kube/json-text.ts";
import { dnsSubdomainFault } from "../../kube/names.ts";
import { byteLength, checkRequiredName } from "../checks/values.ts";
import { checkDriverName } from "../storage/driver-name.ts";
import type { DeviceConfig } from "./types.ts";

const MAX_ITEMS = 32;
const MAX_ID_LENGTH = 32;
const MAX_POOL_BYTES = 253;
const MAX_OPAQUE_BYTES = 10 * 1024;

/** Checks each item of a list, and that there are not too many. */
export function checkList<T>(
  field: string,
  items: readonly T[] | undefined,
  check: (item: T, errors: FieldErrors) => void,
  errors: FieldErrors,
  most: number = MAX_ITEMS,
): void {
  if (items && items.length > most) errors.tooMany(field, items.length, most);
  errors.each(field, items, (item) => check(item, errors));
}

export function checkConfig({ opaque }: DeviceConfig, errors: FieldErrors): void {
  if (!opaque) errors.required("opaque");
  errors.at("opaque", opaque, ({ driver, parameters = null }) => {
    checkDriverName("driver", driver, errors);
    if (parameters === null) errors.required("parameters");
    errors.at("parameters", parameters, checkOpaque);
  });
}

/** What only a driver understands. */
export function checkOpaque(value: unknown, errors: FieldErrors): void {
  if (byteLength(stringifyJson(value)) > MAX_OPAQUE_BYTES) errors.tooLong("", MAX_OPAQUE_BYTES);
  else if (!isObject(value)) errors.invalid("", undefined, "expected an object");
}

/** The name of an attribute or a capacity: `model`, or `gpu.example.com/model`. */
export function checkAttributeName(step: string, name: string, errors: FieldErrors): void {
  const slash = name.indexOf("/");
  const id = name.slice(slash + 1);
  if (id.includes("/")) return;
  if (slash === 0) errors.required(step, 'expected a domain before the "/"');
  else if (slash > 0) checkDriverName(step, name.slice(0, slash), errors);
  if (!id) errors.required(step);
  else if (!/^[A-Za-z_]\w*$/.test(id)) errors.invalid(step, id, 'expected letters, digits and "_", and no digit first');
  if (id.length > MAX_ID_LENGTH) errors.tooLong(step, MAX_ID_LENGTH);
}

export function checkPoolName(step: string, name: string, errors: FieldErrors): void {
  checkRequiredName(step, name, () => name.split("/").map(dnsSubdomainFault).find(Boolean), errors);
  if (byteLength(name) > MAX_POOL_BYTES) errors.tooLong(step, MAX_POOL_BYTES);
}

/** As the server writes a key that is too long into a path. */
export function shortened(key: string, max: number): string {
  const kept = max - "...".length;
  return key.length > max ? `${key.slice(0, Math.ceil(kept / 2))}...${key.slice(-Math.floor(kept / 2))}` : key;
}
