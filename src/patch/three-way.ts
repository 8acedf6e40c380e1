import { equal, getKey, isObject, type Json, type JsonObject, setKey } from "../kube/json.ts";
import { fieldOf, type Schema } from "../schema/node.ts";
import { withoutNulls } from "./merge-patch.ts";
import { mergeKeyReader } from "./strategic-lists.ts";
import { DELETE_FROM, SET_ORDER } from "./strategic-merge.ts";

// The patches of `kubectl apply`: each removes what `before` has and `wanted` lacks, and sets what `live` has wrong.

/** For a custom resource, whose lists are all replaced whole. */
export function threeWayMergePatch(before: JsonObject, wanted: JsonObject, live: JsonObject): JsonObject {
  const patch = removals(before, wanted);
  for (const [name, value] of Object.entries(wanted)) {
    const [old, current] = [getKey(before, name), getKey(live, name)];
    if (isObject(value)) {
      const changes = threeWayMergePatch(asObject(old), value, asObject(current));
      if (!isEmpty(changes) || (isEmpty(value) && !isObject(current))) setKey(patch, name, changes);
    } else if (value !== undefined && (value === null ? old !== null : !equal(value, current))) {
      setKey(patch, name, withoutNulls(value));
    }
  }
  return patch;
}

export function threeWayStrategicPatch(
  schema: Schema | undefined,
  before: JsonObject,
  wanted: JsonObject,
  live: JsonObject,
  retainsKeys = false,
): JsonObject {
  const patch = removals(before, wanted);
  for (const [name, value] of Object.entries(wanted)) {
    const [field, old, current] = [fieldOf(schema, name), getKey(before, name), getKey(live, name)];
    if (isObject(value) && isObject(current) && !field?.replacesOnPatch) {
      const changes = threeWayStrategicPatch(field, asObject(old), value, current, field?.retainsKeys);
      if (!isEmpty(changes)) setKey(patch, name, changes);
    } else if (Array.isArray(value) && Array.isArray(current) && field?.patchMergeKey !== undefined) {
      const lists = { name, before: Array.isArray(old) ? old : [], wanted: value, live: current };
      Object.assign(patch, field.patchMergeKey ? keyedListPatch(field, lists) : scalarListPatch(lists));
    } else if (value !== undefined && !equal(value, current)) setKey(patch, name, value);
  }
  if (retainsKeys) {
    const retained = Object.keys(wanted).filter((name) => wanted[name] !== null);
    const hasOthers = Object.keys(live).some((name) => live[name] !== null && !Object.hasOwn(wanted, name));
    if (retained.length > 0 && (hasOthers || !isEmpty(patch))) patch.$retainKeys = retained;
  }
  return patch;
}

interface Lists {
  readonly name: string;
  readonly before: Json[];
  readonly wanted: Json[];
  readonly live: Json[];
}

function scalarListPatch({ name, before, wanted, live }: Lists): JsonObject {
  const [present, kept] = [new Set(live), new Set(wanted)];
  const added = wanted.filter((item) => !present.has(item));
  const removed = before.filter((item) => !kept.has(item));
  const patch: JsonObject = {};
  if (added.length > 0) patch[name] = added;
  if (removed.length > 0) patch[DELETE_FROM + name] = removed;
  // kubectl has sorted the live list by the time it compares the two.
  const needsOrder = removed.length > 0 || !equal(wanted, [...live].sort());
  if (needsOrder && wanted.length > 0) patch[SET_ORDER + name] = wanted;
  return patch;
}

function keyedListPatch(list: Schema, lists: Lists): JsonObject {
  const { name, wanted, live } = lists;
  const keyOf = mergeKeyReader(list, [name]);
  let [changes, deletions] = itemPatches(list, lists);
  const byKey = groupBy(changes, keyOf);
  // kubectl finds deletions apart from changes. Joining them leaves one entry for each key, which a deletion takes.
  if (byKey.size < changes.length && itemPatches(list, { ...lists, live: wanted }).flat().length > 0) {
    changes = [...byKey.values()].map((group) => Object.fromEntries(group.flatMap(Object.entries)));
  }
  const deleted = new Set(deletions.map(keyOf));

  const items = [...changes.filter((change) => !deleted.has(keyOf(change))), ...deletions];
  const order = wanted.map(keyOf);
  const patch: JsonObject = items.length > 0 ? { [name]: items } : {};
  if (order.length > 0 && (items.length > 0 || !equal(order, live.map(keyOf)))) {
    patch[SET_ORDER + name] = order.map((key) => stubOf(list, key));
  }
  return patch;
}

function itemPatches(list: Schema, { name, before, wanted, live }: Lists): [changes: Json[], deletions: Json[]] {
  const keyOf = mergeKeyReader(list, [name]);
  const [oldItems, liveItems] = [groupBy(before, keyOf), groupBy(live, keyOf)];
  const changes: Json[] = [];
  for (const [key, items] of groupBy(wanted, keyOf)) {
    // Where a key repeats, as with one port for TCP and UDP, kubectl pairs the items from the last.
    for (const item of items.reverse()) {
      const [old, current] = [oldItems.get(key)?.pop(), liveItems.get(key)?.pop()];
      const change = current && threeWayStrategicPatch(list.items, old ?? {}, item, current, list.retainsKeys);
      if (!change) changes.push(item);
      else if (!isEmpty(change)) changes.push({ ...change, ...stubOf(list, key) });
    }
  }
  const unwanted = [...oldItems].filter(([, items]) => items.length > 0);
  return [changes, unwanted.map(([key]) => ({ ...stubOf(list, key), $patch: "delete" }))];
}

function stubOf({ patchMergeKey = "" }: Schema, key: Json): JsonObject {
  return { [patchMergeKey]: key };
}

function groupBy(items: Json[], keyOf: (item: Json) => Json): Map<Json, JsonObject[]> {
  const groups = new Map<Json, JsonObject[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)?.push(item as JsonObject);
  }
  return groups;
}

function removals(before: JsonObject, wanted: JsonObject): JsonObject {
  const patch: JsonObject = {};
  for (const name in before) if (getKey(wanted, name) === undefined) setKey(patch, name, null);
  return patch;
}

function asObject(value: Json | undefined): JsonObject {
  return isObject(value) ? value : {};
}

function isEmpty(object: JsonObject): boolean {
  return Object.keys(object).length === 0;
}
