import { Bytes } from "./bytes.ts";
import { behaviourOf } from "./lists.ts";
import { type AnyMap, isMap, mapGet, mapKeys, mapSize } from "./maps.ts";
import { descend, toil } from "./meter.ts";
import { numeric } from "./numbers.ts";
import { codePoints, compareText } from "./text.ts";
import { Duration, Timestamp } from "./time.ts";
import { Boxed, CelError, isList, type List, noOverload, type Value } from "./value.ts";

/** Values of different types differ, but for numbers. A few of Kubernetes' own types give an error instead. */
export function equals(a: Value, b: Value, depth = 0): boolean | CelError {
  if (typeof a === "string") {
    toil(a.length >> 6);
    return a === b;
  }
  if (typeof a === "boolean" || a === null || b === null) return a === b;
  const x = numeric(a);
  if (x !== undefined) {
    const y = numeric(b);
    return y !== undefined && orderNumbers(x, y) === 0;
  }
  if (isList(a)) return isList(b) && equalLists(a, b, depth);
  if (a instanceof Boxed && a.equals !== Boxed.prototype.equals) {
    descend(depth, a instanceof Bytes ? a.octets.length >> 8 : 0);
    return a.equals(b, depth);
  }
  return isMap(a) ? isMap(b) && equalMaps(a, b, depth) : a === b;
}

function equalLists(a: List, b: List, depth: number): boolean | CelError {
  if (a.length !== b.length) return false;
  descend(depth, a.length);
  const behaviour = behaviourOf(a);
  if (behaviour) return behaviour.equals(b, depth + 1);
  return a.every((item, index) => equals(item, b[index] as Value, depth + 1) !== false);
}

export function equalMaps(a: AnyMap, b: AnyMap, depth: number): boolean {
  const keys = mapKeys(a);
  if (keys.length !== mapSize(b)) return false;
  descend(depth, 4 * keys.length);
  return keys.every((key) => {
    const other = mapGet(b, key);
    return other !== undefined && equals(mapGet(a, key) as Value, other, depth + 1) !== false;
  });
}

export function includes(list: List, item: Value): boolean {
  if (typeof item === "string") {
    toil((list.length >> 2) * (1 + (item.length >> 6)));
    return list.includes(item);
  }
  toil(list.length);
  return list.some((each) => equals(item, each) === true);
}

/** -1, 0 or 1. */
export function compare(a: Value, b: Value, operator: string): number | CelError {
  const x = numeric(a);
  const y = numeric(b);
  if (x !== undefined && y !== undefined) {
    const order = orderNumbers(x, y);
    return Number.isNaN(order) ? new CelError("NaN has no order") : order;
  }
  if (typeof a === "string" && typeof b === "string") return compareText(a, b);
  if (typeof a === "boolean" && typeof b === "boolean") return Number(a) - Number(b);
  if (a instanceof Bytes && b instanceof Bytes) return compareText(a.octets, b.octets);
  if ((a instanceof Duration && b instanceof Duration) || (a instanceof Timestamp && b instanceof Timestamp)) {
    return orderNumbers(a.nanos, b.nanos);
  }
  return noOverload(operator, a, b);
}

/** As in Go, a large int that meets a double is rounded to one. */
export function orderNumbers(a: number | bigint, b: number | bigint): number {
  if (typeof a !== typeof b) return orderNumbers(Number(a), Number(b));
  return a < b ? -1 : a > b ? 1 : a === b ? 0 : Number.NaN;
}

export function sizeOf(value: Value): number | undefined {
  if (isList(value)) return value.length;
  if (typeof value === "string") return codePoints(value).length;
  if (value instanceof Bytes) return value.octets.length;
  return isMap(value) ? mapSize(value) : undefined;
}
