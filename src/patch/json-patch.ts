import library from "fast-json-patch";
import {
  copy,
  equal,
  getKey,
  isObject,
  type Json,
  type JsonObject,
  MAX_DEPTH,
  nestsTooDeep,
  setKey,
} from "../kube/json.ts";
import { stringifyJson } from "../kube/json-text.ts";
import { PatchError } from "./patch-error.ts";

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

const MAX_OPERATIONS = 10_000;
/** Each `copy` can double a document. */
const MAX_COPIED_LENGTH = 3 * 1024 * 1024;

/** Applies the body of a PATCH request to a copy of `object`. */
export function jsonPatch(object: JsonObject, body: Json): JsonObject {
  if (!Array.isArray(body) || !body.every(isObject)) {
    throw new PatchError(400, "expected a JSON Patch to be a list of operations");
  }
  if (body.length > MAX_OPERATIONS) {
    throw new PatchError(413, `a JSON Patch may have ${MAX_OPERATIONS} operations, and this has ${body.length}`);
  }
  // In a request, unlike in a policy, an absent key passes a test for null.
  const patched = applyPatch(object, body.map(asOperation), { absentIsNull: true });
  if (patched === undefined) throw refusal("a test of the JSON Patch failed");
  if (!isObject(patched)) throw refusal("the JSON Patch leaves no object");
  return patched;
}

function asOperation({ op, path, from, value }: JsonObject): UncheckedOperation {
  if ([op, path, from].some((text) => typeof (text ?? "") !== "string")) {
    throw new PatchError(400, "expected the op, path and from of an operation to be strings");
  }
  if (typeof path !== "string") throw refusal("every operation needs a path");
  if (op === "test" && value === undefined) throw refusal('"test" needs a value');
  return { op, path, from, value } as UncheckedOperation;
}

function refusal(problem: string): PatchError {
  return new PatchError(422, problem);
}

/**
 * Applies a patch to a copy of `document`, or gives `undefined` if a `test` fails. Throws if an operation does not
 * apply. As on the API server, `replace` adds a missing key and a negative index counts from the end.
 */
export function applyPatch(
  document: JsonObject,
  patch: readonly UncheckedOperation[],
  { absentIsNull = false } = {},
): Json | undefined {
  const holder: JsonObject = { "": copy(document) };
  let copiedLength = 0;
  for (const { op, path, from, value = null } of patch) {
    if (op === "test") {
      const found = read(slotAt(holder, path));
      if (!equal(absentIsNull ? (found ?? null) : found, value)) return undefined;
      continue;
    }
    if (path === "" && op !== "replace") throw refusal(`"${op}" needs a path`);
    if (op === "add" || op === "replace" || op === "remove") edit(op, slotAt(holder, path), copy(value));
    else if (op === "copy" || op === "move") {
      if (!from) throw refusal(`"${op}" needs a from`);
      const source = slotAt(holder, from);
      const taken = read(source) ?? null;
      if (op === "move") edit("remove", source, null);
      else copiedLength += stringifyJson(withinDepth(taken)).length;
      if (copiedLength > MAX_COPIED_LENGTH) throw refusal("a JSON Patch may copy 3 MiB in all");
      edit("add", slotAt(holder, path), op === "move" ? taken : copy(taken));
    } else throw refusal(`"${op}" is no operation: expected add, remove, replace, move, copy or test`);
  }
  return withinDepth(holder[""] ?? null);
}

function withinDepth(value: Json): Json {
  if (nestsTooDeep(value)) throw refusal(`the JSON Patch nests values more than ${MAX_DEPTH} deep`);
  return value;
}

// fast-json-patch would follow inherited keys such as `constructor`, so it gets only one list at a time.
function slotAt(holder: JsonObject, path: string): Slot {
  // The server ignores whatever comes before the first slash.
  if (path !== "" && !path.includes("/")) throw refusal(`the path "${path}" must start with a slash`);
  let slot: Slot = { parent: holder, key: "", path };
  for (const step of path.split("/").slice(1)) {
    const parent = read(slot);
    if (!isObject(parent) && !Array.isArray(parent)) throw refusal(`"${path}" has no parent: add that first`);
    slot = { parent, key: library.unescapePathComponent(step), path };
  }
  return slot;
}

function read({ parent, key, path }: Slot): Json | undefined {
  if (!Array.isArray(parent)) return getKey(parent, key);
  const item = /^-?\d+$/.test(key) ? parent.at(Number(key)) : undefined;
  if (item === undefined) throw refusal(`"${path}" names an item that its list does not have`);
  return item;
}

function edit(op: "add" | "replace" | "remove", slot: Slot, value: Json): void {
  const { parent, key, path } = slot;
  if (Array.isArray(parent)) {
    const end = parent.length + (op === "add" ? 1 : 0);
    const index = key === "-" ? parent.length : key.startsWith("-") ? end + Number(key) : Number(key);
    if (!/^(-|-?\d+)$/.test(key) || index < 0 || index >= end) throw refusal(`"${path}" is outside its list`);
    library.applyOperation(parent, { op, path: `/${index}`, value });
  } else if (op !== "remove") setKey(parent, key, value);
  else if (Object.hasOwn(parent, key)) delete parent[key];
  else throw refusal(`there is nothing to remove at "${path}"`);
}
