import type { PathStep } from "../kube/field-errors.ts";
import { copy, getKey, isObject, type Json, type JsonObject, setKey } from "../kube/json.ts";
import { fieldOf, type Schema } from "../schema/node.ts";
import { MergeError } from "./merge-error.ts";

const ORDER = "$setElementOrder/";
const REMOVE = "$deleteFromPrimitiveList/";

/**
 * Applies a strategic merge patch, as `kubectl patch` does. Neither argument is modified, and the result shares with
 * `object` what did not change. Where the schema knows no field, maps merge and lists are replaced.
 */
export function strategicMerge(schema: Schema | undefined, object: JsonObject, patch: JsonObject): JsonObject {
  return mergeObject(schema, object, patch, []);
}

function mergeObject(schema: Schema | undefined, live: JsonObject, patch: JsonObject, path: PathStep[]): JsonObject {
  const { $patch: directive, $retainKeys: retained, ...changes } = patch;
  if (directive === "delete") return {};
  if (directive === "replace") return copy(changes);
  if (directive !== undefined) throw new MergeError(path, 'expected $patch to be "replace" or "delete"');

  const result = retained === undefined ? { ...live } : retain(live, changes, retained, path);
  for (const [name, change] of Object.entries(changes)) {
    if (change === undefined || name.startsWith(ORDER) || name.startsWith(REMOVE)) continue;
    const value = mergeValue(fieldOf(schema, name), getKey(result, name), change, [...path, name]);
    if (value === undefined) delete result[name];
    else setKey(result, name, value);
  }
  for (const [instruction, items] of Object.entries(changes)) {
    const prefix = [ORDER, REMOVE].find((known) => instruction.startsWith(known));
    if (!prefix) continue;
    if (!Array.isArray(items)) throw new MergeError([...path, instruction], "expected a list");
    const name = instruction.slice(prefix.length);
    const [list, before] = [getKey(result, name), getKey(live, name)];
    if (!Array.isArray(list)) continue;
    const keyOf = keyReader(fieldOf(schema, name), [...path, name]);
    if (prefix === ORDER) setKey(result, name, arrange(list, items, Array.isArray(before) ? before : [], keyOf));
    else setKey(result, name, without(list, items));
  }
  return result;
}

function without(list: Json[], removed: Json[]): Json[] {
  return list.filter((item) => !removed.includes(item));
}

function retain(live: JsonObject, changes: JsonObject, names: Json, path: PathStep[]): JsonObject {
  const isSet = (name: string): boolean =>
    changes[name] !== null && !name.startsWith(ORDER) && !name.startsWith(REMOVE);
  if (!Array.isArray(names) || Object.keys(changes).some((name) => isSet(name) && !names.includes(name))) {
    throw new MergeError(path, "expected $retainKeys to list every field that the patch sets");
  }
  return Object.fromEntries(Object.entries(live).filter(([name]) => names.includes(name)));
}

function mergeValue(
  schema: Schema | undefined,
  live: Json | undefined,
  change: Json,
  path: PathStep[],
): Json | undefined {
  if (isObject(change) && isObject(live)) return mergeObject(schema, live, change, path);
  if (!Array.isArray(change) || !Array.isArray(live)) return change === null ? undefined : asNewValue(change);
  return schema?.patchMergeKey === undefined ? copy(change) : mergeList(schema, live, change, path);
}

/** With nothing to act on, a null or an object that holds a directive just vanishes. */
function asNewValue(value: Json): Json | undefined {
  if (Array.isArray(value)) return value.map(asNewValue).filter((item) => item !== undefined);
  if (!isObject(value)) return value;
  if (value.$patch !== undefined) return undefined;
  const entries = Object.entries(value).map(([name, item]) => [name, asNewValue(item ?? null)] as const);
  return Object.fromEntries(entries.filter(([, item]) => item !== undefined && item !== null));
}

function mergeList(schema: Schema, live: Json[], patch: Json[], path: PathStep[]): Json[] {
  const keyOf = keyReader(schema, path);
  if (!schema.patchMergeKey) return arrange([...new Set([...live, ...patch])], patch, live, keyOf);

  const directiveOf = (item: Json): Json | undefined => (isObject(item) ? item.$patch : undefined);
  const withDirective = (directive?: string): Json[] => patch.filter((item) => directiveOf(item) === directive);
  const [changes, deletions, replacements] = [withDirective(), withDirective("delete"), withDirective("replace")];
  if (changes.length + deletions.length + replacements.length < patch.length) {
    throw new MergeError(path, 'expected $patch to be "replace" or "delete"');
  }
  if (replacements.length > 0) return copy(changes);

  const deleted = new Set(deletions.map(keyOf));
  const kept = live.filter((item) => !deleted.has(keyOf(item)));
  const merged = [...kept];
  for (const change of changes) {
    const key = keyOf(change);
    const index = merged.findIndex((item) => keyOf(item) === key);
    if (index < 0) merged.push(copy(change));
    else merged[index] = mergeObject(schema.items, merged[index] as JsonObject, change as JsonObject, [...path, index]);
  }
  return arrange(merged, changes, kept, keyOf);
}

function keyReader(list: Schema | undefined, path: PathStep[]): (item: Json) => unknown {
  const name = list?.patchMergeKey;
  return (item) => {
    const key = name ? (isObject(item) ? item[name] : undefined) : item;
    if (key === undefined) throw new MergeError(path, `expected every item to have ${name}, by which this list merges`);
    return key;
  };
}

/** The items that `order` names come in that order. Any other goes first only if it was ahead in `before`. */
function arrange(items: Json[], order: Json[], before: Json[], keyOf: (item: Json) => unknown): Json[] {
  const positionIn = (list: Json[]): ((item: Json) => number) => {
    const positions = new Map(list.map((item, index) => [keyOf(item), index] as const).reverse());
    return (item) => positions.get(keyOf(item)) ?? -1;
  };
  const [rank, oldRank] = [positionIn(order), positionIn(before)];
  const named = items.filter((item) => rank(item) >= 0).sort((a, b) => rank(a) - rank(b));
  const others = items.filter((item) => rank(item) < 0).sort((a, b) => oldRank(a) - oldRank(b));

  const result: Json[] = [];
  let next = 0;
  for (const item of named) {
    while (next < others.length && oldRank(others[next] as Json) < oldRank(item)) result.push(others[next++] as Json);
    result.push(item);
  }
  return [...result, ...others.slice(next)];
}
