import { isObject, type Json, type JsonObject, nestsTooDeep } from "../../kube/json.ts";
import { parseJson, stringifyJson } from "../../kube/json-text.ts";
import { keyField } from "../../schema/list-keys.ts";
import { fieldOf, type Schema } from "../../schema/node.ts";
import { keptByKey } from "../by-key.ts";
import { goJson } from "../go-json.ts";
import { PatchError } from "../patch-error.ts";
import { OPEN } from "../structure.ts";

/**
 * The step to a field of an object, or to an entry of a map. A new string is looked up in the engine's table each time
 * that it is used as a key, and one that is kept is not.
 */
export const fieldStep = /* @__PURE__ */ keptByKey((name) => `f:${name}`);

/** The step to an item of a keyed list. */
export function itemStep(list: Schema, item: Json): string {
  if (list.listType === "set") {
    if (typeof item === "object") throw new PatchError(500, "only the scalars of a set can be owned");
    return `v:${goJson(item)}`;
  }
  const names = list.listMapKeys ?? [];
  let key = "";
  for (const name of names.length > 1 ? names.toSorted() : names) {
    const value = keyField(list, item, name);
    if (value !== undefined) key += `${key && ","}${JSON.stringify(name)}:${goJson(value)}`;
  }
  if (!key) throw new PatchError(500, `an item needs ${names.join(" and ")} to be owned`);
  return `k:{${key}}`;
}

/** The items of a keyed list by their steps. Several may share one, as in `env`. */
export function itemsByStep(list: Schema, items: readonly Json[]): Map<string, Json[]> {
  const groups = new Map<string, Json[]>();
  for (const item of items) {
    const step = itemStep(list, item);
    const group = groups.get(step);
    if (group) group.push(item);
    else groups.set(step, [item]);
  }
  return groups;
}

export function schemaAt(parent: Schema, step: string): Schema {
  return (step.startsWith("f:") ? fieldOf(parent, step.slice(2)) : parent.items) ?? OPEN;
}

/** Whether a name is that of a declared field, and not a key that a user chose. */
export function isDeclared(parent: Schema, name: string): boolean {
  const field = fieldOf(parent, name);
  return field !== undefined && (field !== parent.values || parent.properties?.has(name) === true);
}

/** A step that a client wrote, as the server would write it. One of an unknown sort is dropped; a malformed one throws. */
export function canonicalStep(step: string): string | undefined {
  const [sort, text] = [step[0], step.slice(2)];
  if (step[1] !== ":") throw new SyntaxError(`"${step}" is no step`);
  if (sort === "f") return step;
  if (sort !== "k" && sort !== "v" && sort !== "i") return undefined;
  const value = parseJson(text);
  const fits = sort === "k" ? isObject(value) : sort === "v" || Number.isInteger(value);
  if (!fits || nestsTooDeep(value)) throw new SyntaxError(`"${step}" is no step`);
  return `${sort}:${goJson(value)}`;
}

/** A step as it reads in a conflict: `.image`, `[name="web"]` or `[="value"]`. */
export function describeStep(step: string): string {
  const text = step.slice(2);
  if (step.startsWith("f:")) return `.${text}`;
  const value = parseJson(text);
  if (!step.startsWith("k:")) return `[=${stringifyJson(value)}]`;
  return `[${Object.entries(value as JsonObject).map(([name, key]) => `${name}=${stringifyJson(key)}`)}]`;
}
