import { getKey } from "../../kube/json.ts";
import { toil } from "./meter.ts";
import { canonical } from "./numbers.ts";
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

/** A map that an expression built. Its keys may be of any type, and 1, 1u and 1.0 are one key. */
export class KeyedMap extends BoxedMap {
  readonly #entries = new Map<Value, readonly [key: Value, value: Value]>();

  get(key: Value): Value | undefined {
    return this.#entries.get(canonical(key))?.[1];
  }

  set(key: Value, value: Value | undefined): void {
    if (value === undefined) this.#entries.delete(canonical(key));
    else this.#entries.set(canonical(key), [key, value]);
  }

  keys(): List {
    toil(this.size);
    return Array.from(this.#entries.values(), ([key]) => key);
  }

  override get size(): number {
    return this.#entries.size;
  }
}

export function isMap(value: Value): value is AnyMap {
  return value instanceof BoxedMap || isPlainMap(value);
}

export function mapGet(map: AnyMap, key: Value): Value | undefined {
  if (map instanceof BoxedMap) return map.get(key);
  return typeof key === "string" ? getKey(map, key) : undefined;
}

export function mapKeys(map: AnyMap): List {
  if (map instanceof BoxedMap) return map.keys();
  const keys: string[] = [];
  for (const key in map) if (map[key] !== undefined) keys.push(key);
  toil(4 * keys.length);
  return keys;
}

export function mapSize(map: AnyMap): number {
  return map instanceof BoxedMap ? map.size : mapKeys(map).length;
}
