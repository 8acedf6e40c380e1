import type { PathStep } from "../kube/field-errors.ts";
import { copy, equal, getKey, isObject, type Json, type JsonObject, setKey } from "../kube/json.ts";
import { didYouMean, suggest } from "../kube/suggest.ts";
import { mismatch } from "../schema/decode/findings.ts";
import { itemKey, keyField } from "../schema/list-keys.ts";
import { fieldOf, type Schema, schemaNode } from "../schema/node.ts";
import { faultAt, type PatchError } from "./patch-error.ts";
import { isKeyed, isWhole, OPEN } from "./structure.ts";

/** Content that has a schema in the cluster, but not here. */
const UNKNOWN = /* @__PURE__ */ schemaNode("any", { preservesUnknown: true });
const UNKNOWN_KIND = /* @__PURE__ */ unknownKind();

/**
 * Merges an apply configuration into `object` as a MutatingAdmissionPolicy does, and says whether that changed it.
 * On a PatchError, `object` is untouched. With `allowsUnknown`, the configuration may set fields that the schema lacks.
 */
export function applyConfiguration(
  schema: Schema | undefined,
  object: JsonObject,
  configuration: JsonObject,
  allowsUnknown = false,
  allowsAtomic = false,
): boolean {
  const merge = new Merge({ isPolicy: true, allowsUnknown: allowsUnknown || !schema });
  const merged = merge.object(schema ?? UNKNOWN_KIND, object, configuration, !allowsAtomic);
  if (merged === object) return false;
  for (const name in configuration) {
    const value = getKey(merged, name);
    if (value === undefined) delete object[name];
    else setKey(object, name, value);
  }
  return true;
}

/** The merge of server-side apply. It gives `live` itself if nothing changes. */
export function mergeConfiguration(schema: Schema, live: JsonObject, configuration: JsonObject): JsonObject {
  return new Merge({ isPolicy: false, allowsUnknown: false }).object(schema, live, configuration, false);
}

interface MergeOptions {
  /** A policy's result is not decoded again, so it gets no null or empty list that decoding would drop. */
  readonly isPolicy: boolean;
  readonly allowsUnknown: boolean;
}

/**
 * Each method returns the live value itself if nothing in it changes, and otherwise a copy.
 * `guards` is whether atomic values are refused: the server looks for them along named fields only.
 */
class Merge {
  readonly #options: MergeOptions;
  readonly #path: PathStep[] = [];
  /** How many of the objects around preserve unknown fields. Merging, unlike pruning, hands that down. */
  #openParents = 0;

  constructor(options: MergeOptions) {
    this.#options = options;
  }

  object(schema: Schema, live: JsonObject, given: JsonObject, guards: boolean): JsonObject {
    let result = live;
    if (schema.preservesUnknown) this.#openParents++;
    for (const name in given) {
      const value = given[name];
      if (value === undefined) continue;
      this.#path.push(name);
      const field = fieldOf(schema, name) ?? this.#undeclared(schema, name);
      const before = getKey(live, name);
      let after = this.#value(field, before, value, guards && field !== schema.values && field !== OPEN);
      this.#path.pop();
      // To a Go struct, null is absent.
      const dropsNull = this.#options.isPolicy && schema.properties && !schema.source;
      if (after === null && before !== null && dropsNull) after = undefined;
      if (after === before) continue;
      if (result === live) result = { ...live };
      if (after === undefined) delete result[name];
      else setKey(result, name, after);
    }
    if (schema.preservesUnknown) this.#openParents--;
    return result;
  }

  #undeclared(schema: Schema, name: string): Schema {
    if (schema === UNKNOWN) return UNKNOWN;
    if (this.#openParents > 0 || schema.type === "any" || !schema.properties) return OPEN;
    if (this.#options.allowsUnknown) return UNKNOWN;
    throw this.#error(`field not declared in schema${didYouMean(suggest(name, schema.properties.keys()))}`);
  }

  #value(schema: Schema, live: Json | undefined, given: Json, guards: boolean): Json | undefined {
    if (given === null) return isMerged(schema, live) ? live : null;
    if (!fits(schema, given)) throw this.#error(mismatch(schema, given));
    if (typeof given !== "object") return given;
    if (Array.isArray(given)) return this.#list(schema, live, given, guards);
    if (!isWhole(schema)) return this.object(schema, isObject(live) ? live : {}, given, guards);
    if (guards) throw this.#atomicError("object");
    return unlessEqual(live, this.object(schema, {}, given, false));
  }

  #list(schema: Schema, live: Json | undefined, given: Json[], guards: boolean): Json | undefined {
    const items = Array.isArray(live) ? live : [];
    if (isKeyed(schema) && given.length === 0) return this.#options.isPolicy || Array.isArray(live) ? live : [];
    if (isKeyed(schema)) return this.#keyedList(schema, items, given, guards);
    if (schema === UNKNOWN) {
      if (items.length === 0 || equal(items, given)) return unlessEqual(live, copy(given));
      throw this.#error("no schema says how this list merges: load its CRD or a newer pack, or use a JSON Patch");
    }
    if (guards) throw this.#atomicError("list");
    return unlessEqual(
      live,
      given.map((item, index) => this.#item(schema, index, undefined, item, false)),
    );
  }

  /** The given items keep their order. Each other item stays ahead of the first given one that it was ahead of. */
  #keyedList(schema: Schema, live: Json[], given: Json[], guards: boolean): Json[] {
    const givenKeys = this.#keysOf(schema, given);
    const liveKeys = live.map((item) => itemKey(schema, item));
    if (areInOrder(givenKeys, liveKeys)) {
      return unlessSame(
        live,
        given.map((item, index) => this.#item(schema, index, live[index], item, guards)),
      );
    }
    const positions = new Map<unknown, number>();
    const repeated = new Set<unknown>();
    for (const [index, key] of liveKeys.entries()) {
      if (positions.has(key)) repeated.add(key);
      else positions.set(key, index);
    }
    const shared = [...givenKeys].flatMap((key) => positions.get(key) ?? []);

    const result: Json[] = [];
    let cursor = 0;
    const keepOthersBefore = (position: number | undefined): void => {
      const end = position === undefined || position < cursor ? live.length : position;
      for (; cursor < end; cursor++) if (!givenKeys.has(liveKeys[cursor])) result.push(live[cursor] as Json);
    };
    let index = 0;
    let sharedSeen = 0;
    for (const key of givenKeys) {
      keepOthersBefore(shared[sharedSeen]);
      const position = positions.get(key);
      if (position !== undefined) sharedSeen++;
      // An apply replaces all the items that share a key.
      const isNew = position === undefined || (repeated.has(key) && !this.#options.isPolicy);
      result.push(this.#item(schema, index, isNew ? undefined : live[position], given[index++] as Json, guards));
    }
    keepOthersBefore(undefined);
    return unlessSame(live, result);
  }

  #keysOf(schema: Schema, given: Json[]): Set<unknown> {
    const keys = new Set<unknown>();
    for (const item of given) {
      const names = schema.listMapKeys;
      const hasKey = names
        ? names.some((name) => keyField(schema, item, name) !== undefined)
        : typeof item !== "object";
      const index = keys.size;
      if (!hasKey || item === null) {
        throw this.#error(`item ${index} needs ${names?.join(" and ") ?? "to be a scalar"}`);
      }
      if (keys.add(itemKey(schema, item)).size === index) {
        throw this.#error(`item ${index} repeats an earlier one's key`);
      }
    }
    return keys;
  }

  #item(list: Schema, index: number, live: Json | undefined, given: Json, guards: boolean): Json {
    this.#path.push(index);
    const item = this.#value(list.items ?? OPEN, live, given, guards);
    this.#path.pop();
    return item ?? null;
  }

  #atomicError(noun: string): PatchError {
    return this.#error(`an apply configuration may not change an atomic ${noun}: use a JSON Patch`);
  }

  #error(problem: string): PatchError {
    return faultAt(this.#path, problem);
  }
}

/** A null removes only what merging would replace whole. */
function isMerged(schema: Schema, live: Json | undefined): boolean {
  if (Array.isArray(live)) return isKeyed(schema) && live.length > 0;
  return isObject(live) && !isWhole(schema) && Object.keys(live).length > 0;
}

/** Merging knows only JSON's types: whether a string is a quantity shows when the result is decoded. */
function fits({ type }: Schema, value: Json): boolean {
  switch (type) {
    case "any":
      return true;
    case "object":
      return isObject(value);
    case "array":
      return Array.isArray(value);
    case "string":
    case "boolean":
      return typeof value === type;
    case "integer":
    case "number":
      return typeof value === "number" || typeof value === "bigint";
    case "bytes":
      return typeof value === "string";
    default:
      return typeof value !== "object";
  }
}

/** As when a policy maps over the containers, or a manifest is applied again. */
function areInOrder(givenKeys: ReadonlySet<unknown>, liveKeys: readonly unknown[]): boolean {
  let index = 0;
  for (const key of givenKeys) if (key !== liveKeys[index++]) return false;
  return index === liveKeys.length;
}

function unlessSame(live: Json[], merged: Json[]): Json[] {
  return merged.length === live.length && merged.every((item, at) => item === live[at]) ? live : merged;
}

function unlessEqual(live: Json | undefined, value: Json): Json | undefined {
  return equal(live, value) ? live : value;
}

/** Even a kind without a schema has the lists of every object's metadata. */
function unknownKind(): Schema {
  const struct = (fields: Record<string, Schema>): Schema =>
    schemaNode("object", { properties: new Map(Object.entries(fields)) });
  const finalizers = schemaNode("array", { listType: "set", items: schemaNode("string") });
  const owner = schemaNode("any", { isAtomic: true });
  const ownerReferences = schemaNode("array", { listType: "map", listMapKeys: ["uid"], items: owner });
  return struct({ metadata: struct({ finalizers, ownerReferences }) });
}
