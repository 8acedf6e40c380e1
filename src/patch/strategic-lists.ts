import type { PathStep } from "../kube/field-errors.ts";
import { getKey, isObject, type Json, type JsonObject } from "../kube/json.ts";
import type { Schema } from "../schema/node.ts";
import { faultAt } from "./patch-error.ts";

export type KeyReader = (item: Json) => Json;

/** Reads what a strategic merge patch tells a list's items apart by: one of their fields, or else themselves. */
export function mergeKeyReader(list: Schema | undefined, path: readonly PathStep[]): KeyReader {
  const name = list?.patchMergeKey;
  if (!name) return (item) => item;
  return (item) => {
    const key = isObject(item) ? getKey(item, name) : undefined;
    if (key === undefined) throw faultAt(path, `expected every item to have ${name}, by which this list merges`);
    return key;
  };
}

export function hasDirective(item: Json | undefined): item is JsonObject {
  return isObject(item) && item.$patch !== undefined;
}

/** Where each key first occurs. */
export function positionsOf(items: readonly Json[], keyOf: KeyReader): Map<Json, number> {
  const positions = new Map<Json, number>();
  for (let index = items.length - 1; index >= 0; index--) positions.set(keyOf(items[index] as Json), index);
  return positions;
}

/** The items that `order` names come in that order. Any other goes first only if it was ahead in `before`. */
export function arrange(items: Json[], order: Json[], before: Json[], keyOf: KeyReader): Json[] {
  const rankIn = (list: Json[]): ((item: Json) => number) => {
    const positions = positionsOf(list, keyOf);
    return (item) => positions.get(keyOf(item)) ?? -1;
  };
  const [rank, oldRank] = [rankIn(order), rankIn(before)];
  const named = items.filter((item) => rank(item) >= 0).sort((a, b) => rank(a) - rank(b));
  const others = items.filter((item) => rank(item) < 0).sort((a, b) => oldRank(a) - oldRank(b));

  const result: Json[] = [];
  let next = 0;
  for (const item of named) {
    while (next < others.length && oldRank(others[next] as Json) < oldRank(item)) result.push(others[next++] as Json);
    result.push(item);
  }
  return result.concat(others.slice(next));
}

/** Whether `items` come in the order of `order`, which may name more. */
export function followsOrder(items: Json[], order: Json[], keyOf: KeyReader): boolean {
  let found = 0;
  for (const entry of order) {
    while (hasDirective(items[found])) found++;
    if (found < items.length && keyOf(items[found] as Json) === keyOf(entry)) found++;
  }
  return found === items.length;
}

/** Lists merge only if all their items have one type, which is not a list. */
export function checkItemTypes(items: Json[], path: readonly PathStep[]): void {
  if (Array.isArray(items[0])) throw faultAt(path, "a list of lists cannot be merged", 422);
  const typeOf = (item: Json): string => (item === null ? "null" : Array.isArray(item) ? "list" : typeof item);
  if (new Set(items.map(typeOf)).size > 1) throw faultAt(path, "expected all items to have one type");
}
