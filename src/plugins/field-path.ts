import * as v from "valibot";
import type { PathStep } from "../kube/field-errors.ts";
import { getKey, isObject } from "../kube/json.ts";

/** Stands for every item of a list, and every value of a map. */
export const EACH = Symbol("[*]");

/** Such as `spec.disks[*].size` or `metadata.labels[example.com/tier]`, parsed. */
export type FieldPath = readonly (string | typeof EACH)[];

const PATH = /^[^.[\]*\s]+(?:\.[^.[\]*\s]+|\[[^[\]]+\])*$/;
const STEP = /\[([^\]]+)\]|[^.[]+/g;

export function fieldPath(): v.GenericSchema<string> {
  return v.pipe(
    v.string(),
    v.regex(PATH, 'expected a path such as "spec.disks[*].size" or "metadata.labels[example.com/tier]"'),
  );
}

export function parsePath(text: string): FieldPath {
  return Array.from(text.matchAll(STEP), ([step, key = step]) => (key === "*" ? EACH : key));
}

/** The indexes of a list, or the keys of a map. */
export function stepsInto(value: unknown): PathStep[] {
  if (Array.isArray(value)) return [...value.keys()];
  return isObject(value) ? Object.keys(value) : [];
}

export function childOf(value: unknown, step: PathStep): unknown {
  if (Array.isArray(value)) return /^\d+$/.test(String(step)) ? value[Number(step)] : undefined;
  return isObject(value) ? getKey(value, String(step)) : undefined;
}

export function valueAt(root: unknown, steps: readonly PathStep[]): unknown {
  return steps.reduce(childOf, root);
}

/** Every place that `path` names in any of the `roots`. A place need not hold a value. */
export function expandPath(path: FieldPath, ...roots: unknown[]): PathStep[][] {
  let places: PathStep[][] = [[]];
  for (const step of path) {
    places = places.flatMap((place) => {
      const steps = step === EACH ? new Set(roots.flatMap((root) => stepsInto(valueAt(root, place)))) : [step];
      return Array.from(steps, (next) => [...place, next]);
    });
  }
  return places;
}
