import { getKey, isObject, type Json, type JsonObject, setKey } from "../kube/json.ts";

/** Applies a JSON merge patch. The result shares with `object` what did not change. */
export function mergePatch(object: JsonObject, patch: JsonObject): JsonObject {
  const result = { ...object };
  for (const name in patch) {
    const change = patch[name];
    const live = getKey(object, name);
    if (change === undefined) continue;
    if (change === null) delete result[name];
    else if (!isObject(live)) setKey(result, name, withoutNulls(change));
    else setKey(result, name, isObject(change) ? mergePatch(live, change) : change);
  }
  return result;
}

/** A copy without the fields that are null. Unlike RFC 7386, Kubernetes also looks for them inside lists. */
export function withoutNulls<T extends Json>(value: T): T {
  if (Array.isArray(value)) return value.map(withoutNulls) as T;
  if (!isObject(value)) return value;
  const result: JsonObject = {};
  for (const name in value) {
    const field = value[name];
    if (field !== null && field !== undefined) setKey(result, name, withoutNulls(field));
  }
  return result as T;
}
