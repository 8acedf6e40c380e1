import { getKey, isObject, type Json, type JsonObject, MAX_DEPTH, setKey } from "../../kube/json.ts";
import { Repeated } from "../../kube/json-spelling.ts";
import type { Schema } from "../node.ts";
import type { KindSchema } from "../schemas.ts";

/**
 * Go reads a repeated field of a built-in kind over its earlier value, and so keeps what the later one leaves out.
 * `sent` has only the last values, which is how a custom resource is read.
 */
export function withRepeats<T>({ custom, root }: KindSchema, sent: T, unabridged: Json | undefined): T {
  return custom || unabridged === undefined ? sent : (readOver(root, undefined, unabridged, MAX_DEPTH) as T);
}

function readOver(schema: Schema | undefined, earlier: Json | undefined, value: Json, levels: number): Json {
  // Only a value that `sent` lacks can nest so deep.
  if (typeof value !== "object" || value === null || levels === 0) return value;
  if (Array.isArray(value)) {
    const items = Array.isArray(earlier) ? earlier : [];
    return value.map((item, index) => readOver(schema?.items, items[index], item, levels - 1));
  }
  const result: JsonObject = schema?.type === "object" && isObject(earlier) ? earlier : {};
  for (const [name, given] of Object.entries(value)) {
    const field = schema?.properties?.get(name);
    for (const each of given instanceof Repeated ? given.values : [given as Json]) {
      // An entry of a map starts afresh.
      const before = field && getKey(result, name);
      if (each === null && before !== undefined && !isNullable(schema as Schema, name)) continue;
      setKey(result, name, readOver(field ?? schema?.values, before, each, levels - 1));
    }
  }
  return result;
}

/** Null clears a pointer, a list or a map, and leaves any other field as it is. */
function isNullable({ properties, alwaysWritten = [] }: Schema, name: string): boolean {
  const field = properties?.get(name) as Schema;
  if (field.items || field.values) return true;
  return !field.omitsEmpty && !alwaysWritten.some(([other, zero]) => other === name && zero !== null);
}
