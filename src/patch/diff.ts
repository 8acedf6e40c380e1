import jsonPatch from "fast-json-patch";
import { copy, equal, getKey, isObject, type Json, type JsonObject } from "../kube/json.ts";

/** The three JSON Patch operations that a difference needs. */
export type PatchOperation = { op: "add" | "replace"; path: string; value: Json } | { op: "remove"; path: string };

// How far ahead to look for an item that an insertion or removal shifted. It keeps the cost linear.
const LOOKAHEAD = 32;

/**
 * The JSON Patch from `before` to `after`. fast-json-patch's `compare` pairs list items by index, which turns one
 * prepended container into dozens of operations, and it throws on a `bigint`.
 */
export function diff(before: unknown, after: unknown): PatchOperation[] {
  const difference = new Difference();
  difference.ofValues(before as Json, after as Json);
  return difference.patch;
}

class Difference {
  readonly patch: PatchOperation[] = [];
  /** Joined into a path only when there is something to report. */
  readonly #steps: (string | number)[] = [];

  ofValues(before: Json, after: Json): void {
    if (isObject(before) && isObject(after)) this.#ofObjects(before, after);
    else if (Array.isArray(before) && Array.isArray(after)) this.#ofLists(before, after);
    else if (before !== after) this.patch.push({ op: "replace", path: this.#path(), value: copy(after) });
  }

  #ofObjects(before: JsonObject, after: JsonObject): void {
    // Most fields are shared, which a plain read shows sooner than `getKey` does.
    for (const key in before) {
      const old = before[key];
      if (old !== after[key] && getKey(after, key) === undefined) this.#at(key, old, undefined);
    }
    for (const key in after) {
      const value = after[key];
      if (value !== undefined && value !== before[key]) this.#at(key, getKey(before, key), value);
    }
  }

  #ofLists(before: Json[], after: Json[]): void {
    let from = 0;
    let to = 0;
    while (from < before.length || to < after.length) {
      const step = from === before.length ? "add" : to === after.length ? "remove" : nextStep(before, from, after, to);
      const old = step === "add" ? undefined : (before[from++] ?? null);
      if (step === "remove") this.#at(to, old, undefined);
      else this.#at(to, old, after[to++] ?? null);
    }
  }

  #at(step: string | number, before: Json | undefined, after: Json | undefined): void {
    if (before === after) return;
    this.#steps.push(step);
    if (after === undefined) this.patch.push({ op: "remove", path: this.#path() });
    else if (before === undefined) this.patch.push({ op: "add", path: this.#path(), value: copy(after) });
    else this.ofValues(before, after);
    this.#steps.pop();
  }

  #path(): string {
    let path = "";
    for (const step of this.#steps) path += `/${typeof step === "string" ? jsonPatch.escapePathComponent(step) : step}`;
    return path;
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
