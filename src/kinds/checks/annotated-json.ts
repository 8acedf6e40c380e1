import { isObject, type Json } from "../../kube/json.ts";

/** The JSON in one of the annotations that once stood for a field, or nothing if it is malformed. */
export function jsonIn(text: string): Json | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** A JSON list of objects whose fields have these types, if present. A number must be whole. As in Go, null is as good as absent. */
export function listIn<T>(list: Json | undefined, types: Readonly<Record<string, string>>): T[] | undefined {
  if (list !== null && !Array.isArray(list)) return undefined;
  const items = (list ?? []).map((item) => item ?? {});
  if (!items.every(isObject)) return undefined;
  const present = items.map((item) => Object.entries(item).filter(([, value]) => value !== null));
  const fits = present
    .flat()
    .every(
      ([field, value]) =>
        !Object.hasOwn(types, field) ||
        (typeof value === types[field] && (typeof value !== "number" || Number.isInteger(value))),
    );
  return fits ? (present.map(Object.fromEntries) as T[]) : undefined;
}
