import { type PathStep, printPath } from "../../kube/field-errors.ts";
import { equal, getKey, isObject, type Json, type JsonObject } from "../../kube/json.ts";
import type { KubeObject } from "../../kube/objects.ts";
import type { Difference } from "./cases.ts";

const HIDDEN = "(hidden)";

/** As in Kyverno's runner, null and an empty list or map count as absent. A Secret's values are not shown. */
export function differencesBetween(expected: KubeObject, actual: KubeObject): Difference[] {
  const differences = compare([], tidied(expected as JsonObject), tidied(actual as JsonObject));
  if (actual.kind !== "Secret") return differences;
  const hidden = (value: Json | undefined): Json | undefined => (value === undefined ? value : HIDDEN);
  return differences.map(({ field, expected, actual }) => ({
    field,
    expected: hidden(expected),
    actual: hidden(actual),
  }));
}

function compare(path: readonly PathStep[], expected: Json | undefined, actual: Json | undefined): Difference[] {
  if (equal(expected, actual)) return [];
  if (isObject(expected) && isObject(actual)) {
    const keys = [...new Set([...Object.keys(expected), ...Object.keys(actual)])];
    return keys.flatMap((key) => compare([...path, key], getKey(expected, key), getKey(actual, key)));
  }
  if (Array.isArray(expected) && Array.isArray(actual)) {
    const longer = expected.length > actual.length ? expected : actual;
    return longer.flatMap((_, index) => compare([...path, index], expected[index], actual[index]));
  }
  return [{ field: printPath(path), expected, actual }];
}

function tidied(value: Json | undefined): Json | undefined {
  if (Array.isArray(value)) {
    const items = value.map(tidied).filter((item) => item !== undefined);
    return items.length > 0 ? items : undefined;
  }
  if (!isObject(value)) return value ?? undefined;
  const entries = Object.entries(value).map(([key, field]) => [key, tidied(field)] as const);
  const kept = entries.filter(([, field]) => field !== undefined);
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}
