import jsonPatch from "fast-json-patch";
import { copy, equal, getKey, isObject, type Json, type JsonObject } from "./json.ts";

/** The three JSON Patch operations that a difference needs. */
export type PatchOperation = { op: "add" | "replace"; path: string; value: Json } | { op: "remove"; path: string };

// How far ahead to look for an item that an insertion or removal shifted. It keeps the cost linear.
const LOOKAHEAD = 32;

/**
 * The JSON Patch from `before` to `after`. fast-json-patch's `compare` pairs list items by index, which turns one
 * prepended container into dozens of operations, and it throws on a `bigint`.
 */
export function diff(before: unknown, after: unknown): PatchOperation[] {
  const patch: PatchOperation[] = [];
  diffValues(before as Json, after as Json, "", patch);
  return patch;
}

function diffValues(before: Json, after: Json, path: string, patch: PatchOperation[]): void {
  if (isObject(before) && isObject(after)) diffObjects(before, after, path, patch);
  else if (Array.isArray(before) && Array.isArray(after)) diffLists(before, after, path, patch);
  else if (before !== after) patch.push({ op: "replace", path, value: copy(after) });
}

function diffObjects(before: JsonObject, after: JsonObject, path: string, patch: PatchOperation[]): void {
  const pathTo = (key: string): string => `${path}/${jsonPatch.escapePathComponent(key)}`;
  for (const key in before) {
    if (before[key] !== undefined && getKey(after, key) === undefined) patch.push({ op: "remove", path: pathTo(key) });
  }
  for (const key in after) {
    const value = after[key];
    const old = getKey(before, key);
    if (value === undefined || value === old) continue;
    if (old === undefined) patch.push({ op: "add", path: pathTo(key), value: copy(value) });
    else diffValues(old, value, pathTo(key), patch);
  }
}

function diffLists(before: Json[], after: Json[], path: string, patch: PatchOperation[]): void {
  let from = 0;
  let to = 0;
  while (from < before.length || to < after.length) {
    const old = before[from];
    const item = after[to];
    const step = from === before.length ? "add" : to === after.length ? "remove" : nextStep(before, from, after, to);
    if (step === "add") patch.push({ op: "add", path: `${path}/${to}`, value: copy(item ?? null) });
    else if (step === "remove") patch.push({ op: "remove", path: `${path}/${to}` });
    else if (old !== item) diffValues(old ?? null, item ?? null, `${path}/${to}`, patch);
    if (step !== "add") from++;
    if (step !== "remove") to++;
  }
}

function nextStep(before: Json[], from: number, after: Json[], to: number): "add" | "remove" | "edit" {
  if (isSameItem(before[from], after[to])) return "edit";
  for (let ahead = 1; ahead <= LOOKAHEAD; ahead++) {
    if (to + ahead < after.length && isSameItem(before[from], after[to + ahead])) return "add";
    if (from + ahead < before.length && isSameItem(before[from + ahead], after[to])) return "remove";
  }
  return "edit";
}

/** Most lists in Kubernetes are keyed by `name`, so an edited container is still the same container. */
function isSameItem(a: Json | undefined, b: Json | undefined): boolean {
  return isObject(a) && isObject(b) && typeof a.name === "string" ? a.name === b.name : equal(a, b);
}
