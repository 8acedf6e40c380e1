import { add } from "../../values/arithmetic.ts";
import { Bytes } from "../../values/bytes.ts";
import { compare, equals } from "../../values/compare.ts";
import { isMap, mapGet, mapKeys } from "../../values/maps.ts";
import { descend } from "../../values/meter.ts";
import { double, Uint } from "../../values/numbers.ts";
import { Duration } from "../../values/time.ts";
import { CelError, isList, type List, noOverload, typeName, type Value } from "../../values/value.ts";
import { forEach, type Implementation, type Library, ORDERED_TYPES, type Run } from "../library.ts";

/** Kubernetes' own functions on lists. */
export function listLibrary(): Library {
  const walking = (run: Run): Implementation => ({ run, cost: walkCost });
  const zeros = { int: 0, uint: new Uint(0n), double: double(0), duration: new Duration(0n) };
  return {
    ...forEach(ORDERED_TYPES, (type) => ({
      [`(list(${type})).isSorted(): bool`]: walking(isSorted),
      [`(list(${type})).min(): ${type}`]: walking((list: List) => extreme(list, "min", 1)),
      [`(list(${type})).max(): ${type}`]: walking((list: List) => extreme(list, "max", -1)),
    })),
    ...forEach(Object.entries(zeros), ([type, zero]) => ({
      [`(list(${type})).sum(): ${type}`]: walking((list: List) => list.reduce<Value>(add, zero)),
    })),
    "(list(A)).indexOf(A): int": walking((list: List, item: Value) =>
      list.findIndex((each) => equals(each, item) === true),
    ),
    "(list(A)).lastIndexOf(A): int": walking((list: List, item: Value) =>
      list.findLastIndex((each) => equals(each, item) === true),
    ),
  };
}

/** A value that is no list includes only itself. */
export function includesLibrary(): Library {
  const run = (whole: Value, item: Value): boolean =>
    (isList(whole) ? whole : [whole]).some((each) => equals(each, item) === true);
  return { "(dyn).includes(dyn): bool": { run, cost: walkCost } };
}

export function walkCost(value: Value): number {
  return costAt(value, 0);
}

function costAt(value: Value, depth: number): number {
  if (typeof value === "string") return Math.floor(value.length * 0.1);
  if (value instanceof Bytes) return costAt(value.octets, depth);
  const items = isMap(value) ? mapKeys(value).flatMap((key) => [key, mapGet(value, key) ?? null]) : value;
  if (!isList(items)) return 1;
  descend(depth, items.length);
  return items.reduce<number>((total, item) => total + costAt(item, depth + 1), 0);
}

export function hasNoOrder(value: Value): boolean {
  return !ORDERED_TYPES.includes(typeName(value));
}

// Here and in `extreme`, the server passes over a pair that cannot be compared, such as 1 and 'a'.
function isSorted(list: List): Value {
  for (const [index, item] of list.entries()) {
    if (hasNoOrder(item)) return noOverload("isSorted", item);
    if (index > 0 && compare(list[index - 1] as Value, item, "isSorted") === 1) return false;
  }
  return true;
}

function extreme(list: List, name: string, worse: number): Value {
  if (list.length === 0) return new CelError(`${name}() needs a list with at least one item`);
  const odd = list.find(hasNoOrder);
  if (odd !== undefined) return noOverload(name, odd);
  return list.reduce((best, item) => (compare(best, item, name) === worse ? item : best));
}
