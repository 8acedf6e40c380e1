import { getKey } from "../../kube/json.ts";
import { meter, toil } from "./meter.ts";
import { canonical, fitsInt64, numeric, Uint, WholeDouble } from "./numbers.ts";
import { Boxed, isPlainMap, type List, type PlainMap, type Value } from "./value.ts";

export type AnyMap = PlainMap | BoxedMap;

/** A map, or an object with fields, that is not plain JSON. */
export abstract class BoxedMap extends Boxed {
  abstract get(key: Value): Value | undefined;
  abstract keys(): List;

  get size(): number {
    return this.keys().length;
  }

  get typeName(): string {
    return "map";
  }

  override isZero(): boolean {
    return this.size === 0;
  }
}

/** A map that an expression built. As on the server, 1, 1u and 1.0 are three keys, but each can find the first two. */
export class KeyedMap extends BoxedMap {
  readonly #entries = new Map<Value, readonly [key: Value, value: Value]>();

  get(key: Value): Value | undefined {
    const entry = this.#entries.get(identity(key));
    if (entry || numeric(key) === undefined) return entry?.[1];
    const whole = canonical(key) as number | bigint;
    if (typeof whole === "number" && !Number.isInteger(whole)) return undefined;
    const asInt = fitsInt64(BigInt(whole)) ? this.#entries.get(whole) : undefined;
    return (asInt ?? (whole >= 0 ? this.#entries.get(BigInt(whole) + BEYOND_INTS) : undefined))?.[1];
  }

  set(key: Value, value: Value | undefined): void {
    if (value === undefined) this.#entries.delete(identity(key));
    else this.#entries.set(identity(key), [key, value]);
  }

  keys(): List {
    toil(this.size);
    // Several times faster than `Array.from`, and every mutation passes here.
    const keys: Value[] = [];
    for (const entry of this.#entries.values()) keys.push(entry[0]);
    return keys;
  }

  override get size(): number {
    return this.#entries.size;
  }
}

const BEYOND_INTS = 2n ** 64n;

/** Boxed numbers become bigints that no int can be: uints above them all, and whole doubles below. */
function identity(key: Value): Value {
  if (key instanceof Uint) return key.value + BEYOND_INTS;
  return key instanceof WholeDouble ? BigInt(key.value) - BEYOND_INTS : key;
}

export function isMap(value: Value): value is AnyMap {
  return value instanceof BoxedMap || isPlainMap(value);
}

export function mapGet(map: AnyMap, key: Value): Value | undefined {
  if (map instanceof BoxedMap) return map.get(key);
  return typeof key === "string" ? getKey(map, key) : undefined;
}

/** JavaScript lists the keys of a larger object slowly, where the server knows a map's size for nothing. */
const LARGE_MAP = 128;

export function mapKeys(map: AnyMap): List {
  if (map instanceof BoxedMap) return map.keys();
  const listed = meter.listings?.get(map);
  if (listed) return listed;
  const keys: string[] = [];
  for (const key in map) if (map[key] !== undefined) keys.push(key);
  const isLarge = keys.length > LARGE_MAP;
  if (isLarge) (meter.listings ??= new WeakMap()).set(map, keys);
  toil((isLarge ? 32 : 4) * keys.length);
  return keys;
}

export function mapSize(map: AnyMap): number {
  return map instanceof BoxedMap ? map.size : mapKeys(map).length;
}
