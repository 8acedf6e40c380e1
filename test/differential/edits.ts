import { joinPath } from "../../src/kube/field-errors.ts";
import { copy, getKey, isObject, setKey } from "../../src/kube/json.ts";
import { stringifyJson } from "../../src/kube/json-text.ts";

export type Path = (string | number)[];

/** Sets the value at `path`, or removes it if there is no `value`. An index past the end appends. */
export interface Edit {
  path: Path;
  value?: unknown;
}

/** An edit whose parent is gone does nothing, so any of a case's edits can be left out. */
export function edited(object, edits: Edit[]) {
  const result = copy(object);
  for (const { path, value } of edits) {
    const parent = path.slice(0, -1).reduce((node, step) => getKey(node ?? undefined, step), result);
    const last = path.at(-1);
    if (Array.isArray(parent) && typeof last === "number") {
      parent.splice(last, 1, ...(value === undefined ? [] : [copy(value)]));
    } else if (isObject(parent) && value === undefined) delete parent[last];
    else if (isObject(parent)) setKey(parent, String(last), copy(value));
  }
  return result;
}

/** Every value under `value` with its path, parents first. */
export function* places(value, path: Path = []): Generator<{ path: Path; value: any }> {
  yield { path, value };
  if (typeof value !== "object" || value === null) return;
  for (const [step, item] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    yield* places(item, [...path, step]);
  }
}

/** The name of the field that holds the value at `path`, or its list. */
export const fieldOf = (path: Path) => path.findLast((step) => typeof step === "string") ?? "";

export function describeEdit({ path, value }: Edit): string {
  return value === undefined ? `drop ${joinPath(path)}` : `${joinPath(path)} = ${stringifyJson(value)}`;
}
