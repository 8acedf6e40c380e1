import jsonPatch from "fast-json-patch";
import { copy, equal, getKey, isObject, type Json, type JsonObject, setKey } from "../kube/json.ts";

/** Any JSON Patch operation, as a policy or another webhook may send it. */
export interface UncheckedOperation {
  readonly op: string;
  readonly path: string;
  readonly from?: string;
  readonly value?: Json;
}

/** A key of a map, or an index of a list, that may or may not hold a value. */
interface Slot {
  readonly parent: JsonObject | Json[];
  readonly key: string;
  readonly path: string;
}

/**
 * Applies a patch to a copy of `document`, or gives `undefined` if a `test` fails. Throws if an operation does not
 * apply. As on the API server, `replace` adds a missing key and a negative index counts from the end.
 */
export function applyPatch(document: JsonObject, patch: readonly UncheckedOperation[]): Json | undefined {
  const holder: JsonObject = { "": copy(document) };
  for (const { op, path, from, value = null } of patch) {
    if (op === "test") {
      if (!equal(read(slotAt(holder, path)), value)) return undefined;
    } else if (op === "add" || op === "replace" || op === "remove") {
      if (path === "" && op !== "replace") throw new Error(`"${op}" needs a path`);
      edit(op, slotAt(holder, path), copy(value));
    } else if (op === "copy" || op === "move") {
      if (!from) throw new Error(`"${op}" needs a from`);
      const source = slotAt(holder, from);
      const moved = copy(read(source) ?? null);
      if (op === "move") edit("remove", source, null);
      edit("add", slotAt(holder, path), moved);
    } else throw new Error(`"${op}" is no operation: expected add, remove, replace, move, copy or test`);
  }
  return holder[""] ?? null;
}

// fast-json-patch would follow inherited keys such as `constructor`, so it gets only one list at a time.
function slotAt(holder: JsonObject, path: string): Slot {
  if (path !== "" && !path.startsWith("/")) throw new Error(`the path "${path}" must start with a slash`);
  let slot: Slot = { parent: holder, key: "", path };
  for (const step of path.split("/").slice(1)) {
    const parent = read(slot);
    if (!isObject(parent) && !Array.isArray(parent)) throw new Error(`"${path}" has no parent: add that first`);
    slot = { parent, key: jsonPatch.unescapePathComponent(step), path };
  }
  return slot;
}

function read({ parent, key, path }: Slot): Json | undefined {
  if (!Array.isArray(parent)) return getKey(parent, key);
  const item = /^-?\d+$/.test(key) ? parent.at(Number(key)) : undefined;
  if (item === undefined) throw new Error(`"${path}" names an item that its list does not have`);
  return item;
}

function edit(op: "add" | "replace" | "remove", slot: Slot, value: Json): void {
  const { parent, key, path } = slot;
  if (Array.isArray(parent)) {
    const end = parent.length + (op === "add" ? 1 : 0);
    const index = key === "-" ? parent.length : key.startsWith("-") ? end + Number(key) : Number(key);
    if (!/^(-|-?\d+)$/.test(key) || index < 0 || index >= end) throw new Error(`"${path}" is outside its list`);
    jsonPatch.applyOperation(parent, { op, path: `/${index}`, value });
  } else if (op !== "remove") setKey(parent, key, value);
  else if (Object.hasOwn(parent, key)) delete parent[key];
  else throw new Error(`there is nothing to remove at "${path}"`);
}
