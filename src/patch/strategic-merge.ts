import type { PathStep } from "../kube/field-errors.ts";
import { copy, getKey, isObject, type Json, type JsonObject, setKey } from "../kube/json.ts";
import { fieldOf, type Schema } from "../schema/node.ts";
import { withoutNulls } from "./merge-patch.ts";
import { faultAt } from "./patch-error.ts";
import { arrange, checkItemTypes, followsOrder, hasDirective, mergeKeyReader, positionsOf } from "./strategic-lists.ts";

export const SET_ORDER = "$setElementOrder/";
export const DELETE_FROM = "$deleteFromPrimitiveList/";

const BAD_DIRECTIVE = 'expected $patch to be "replace" or "delete"';

/**
 * Applies a strategic merge patch, as `kubectl patch` does. Neither argument is modified, and the result shares with
 * `object` what did not change. Where the schema knows no field, maps merge and lists are replaced.
 */
export function strategicMerge(schema: Schema | undefined, object: JsonObject, patch: JsonObject): JsonObject {
  return mergeObject(schema, object, copy(patch), []);
}

function mergeObject(schema: Schema | undefined, live: JsonObject, patch: JsonObject, path: PathStep[]): JsonObject {
  const { $patch: directive, ...content } = patch;
  if (directive === "delete") return {};
  if (directive === "replace") return content;
  if (directive !== undefined) throw faultAt(path, BAD_DIRECTIVE);

  const { $retainKeys: retained, ...changes } = content;
  const result = retained === undefined ? { ...live } : retain(live, changes, retained, path);
  const update = (name: string, merge: (field: Schema | undefined, value: Json | undefined) => Json | undefined) => {
    const value = merge(fieldOf(schema, name), getKey(result, name));
    if (value === undefined) delete result[name];
    else setKey(result, name, value);
  };
  const entries = Object.entries(changes) as [string, Json][];
  for (const [key, change] of entries) {
    if (key.startsWith(SET_ORDER)) {
      const name = key.slice(SET_ORDER.length);
      update(name, (field, value) => mergeInOrder(field, value, getKey(changes, name), change, [...path, name]));
    } else if (!key.startsWith(DELETE_FROM) && !Object.hasOwn(changes, SET_ORDER + key)) {
      if (schema?.type === "any") checkOpaque(getKey(result, key), change, [...path, key]);
      update(key, (field, value) => mergeValue(field, value, change, [...path, key]));
    }
  }
  for (const [key, items] of entries) {
    if (key.startsWith(DELETE_FROM)) update(key.slice(DELETE_FROM.length), (_, value) => deleteFrom(value, items));
  }
  return result;
}

/** The server looks for the Go field of two maps or two lists that it must merge, and free-form JSON has none. */
function checkOpaque(live: Json | undefined, change: Json, path: PathStep[]): void {
  if ((isObject(live) && isObject(change)) || (Array.isArray(live) && Array.isArray(change))) {
    throw faultAt(path, "a strategic merge patch cannot merge into free-form data: use a merge patch");
  }
}

function retain(live: JsonObject, changes: JsonObject, names: Json, path: PathStep[]): JsonObject {
  const retained = new Set(Array.isArray(names) ? names : []);
  const isSet = (name: string): boolean =>
    changes[name] !== null && !name.startsWith(SET_ORDER) && !name.startsWith(DELETE_FROM);
  if (!Array.isArray(names) || Object.keys(changes).some((name) => isSet(name) && !retained.has(name))) {
    throw faultAt(path, "expected $retainKeys to list every field that the patch sets", 400);
  }
  return Object.fromEntries(Object.entries(live).filter(([name]) => retained.has(name)));
}

function deleteFrom(live: Json | undefined, items: Json): Json | undefined {
  if (items === null) return undefined;
  if (!Array.isArray(live) || !Array.isArray(items)) return live;
  const unwanted = new Set(items);
  return live.filter((item) => !unwanted.has(item));
}

function mergeValue(
  schema: Schema | undefined,
  live: Json | undefined,
  change: Json,
  path: PathStep[],
): Json | undefined {
  if (change === null) return undefined;
  if (isObject(change) && isObject(live)) {
    return schema?.replacesOnPatch ? change : mergeObject(schema, live, change, path);
  }
  if (!Array.isArray(change) || !Array.isArray(live)) return withoutDirectives(withoutNulls(change));
  return schema?.patchMergeKey === undefined ? change : mergeList(schema, live, change, path).items;
}

/** With nothing to act on, an object that holds a directive just vanishes. */
function withoutDirectives(value: Json): Json | undefined {
  if (Array.isArray(value)) return value.map(withoutDirectives).filter((item) => item !== undefined);
  if (!isObject(value)) return value;
  if (hasDirective(value)) return undefined;
  const entries = Object.entries(value).map(([name, item]) => [name, withoutDirectives(item as Json)]);
  return Object.fromEntries(entries.filter(([, item]) => item !== undefined));
}

function mergeInOrder(
  schema: Schema | undefined,
  live: Json | undefined,
  change: Json | undefined,
  order: Json,
  path: PathStep[],
): Json | undefined {
  if (!Array.isArray(order) || !isListOrAbsent(live) || !isListOrAbsent(change)) {
    throw faultAt(path, "expected $setElementOrder to be a list, and to name one");
  }
  const keyOf = mergeKeyReader(schema, path);
  const changes = change?.filter((item) => !isObject(item) || item.$patch !== "delete") ?? [];
  if (order.length > 0 && !followsOrder(changes, order, keyOf)) {
    throw faultAt(path, "expected $setElementOrder to list the items of the patch, in their order");
  }
  if (!live && !change) return undefined;
  if (!live?.length && !change?.length) throw faultAt(path, "$setElementOrder has no items to order");
  if (!live) return arrange(withoutDirectives(changes) as Json[], order, [], keyOf);
  if (!change || schema?.patchMergeKey === undefined) return arrange(change ?? live, order, live, keyOf);
  const { items, slots } = mergeList(schema, live, change, path);
  return arrange(items, order, slots, keyOf);
}

function isListOrAbsent(value: Json | undefined): value is Json[] | undefined {
  return value === undefined || Array.isArray(value);
}

interface MergedList {
  readonly items: Json[];
  /** What `$setElementOrder` takes for the earlier order: the server puts new items in the room that deletions left. */
  readonly slots: Json[];
}

function mergeList(schema: Schema, live: Json[], patch: Json[], path: PathStep[]): MergedList {
  checkItemTypes([...live, ...patch], path);
  const keyOf = mergeKeyReader(schema, path);
  if (!schema.patchMergeKey) {
    return { items: arrange([...new Set([...live, ...patch])], patch, live, keyOf), slots: live };
  }

  const directives = patch.filter(hasDirective);
  if (directives.some(({ $patch }) => $patch !== "delete" && $patch !== "replace")) throw faultAt(path, BAD_DIRECTIVE);
  const changes = patch.filter((item) => !hasDirective(item));
  const deleted = new Set(directives.filter(({ $patch }) => $patch === "delete").map(keyOf));
  const kept = live.filter((item) => !deleted.has(keyOf(item)));
  if (directives.some(({ $patch }) => $patch === "replace")) {
    return { items: arrange(changes, [], changes, keyOf), slots: kept };
  }

  const merged = [...kept];
  const positions = positionsOf(kept, keyOf);
  for (const change of changes) {
    const index = positions.get(keyOf(change));
    if (index === undefined) positions.set(keyOf(change), merged.push(change) - 1);
    else merged[index] = mergeObject(schema.items, merged[index] as JsonObject, change as JsonObject, [...path, index]);
  }
  return { items: arrange(merged, changes, kept, keyOf), slots: merged.slice(0, live.length) };
}
