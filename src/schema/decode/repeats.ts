import { getKey, isObject, type Json, type JsonObject, setKey } from "../../kube/json.ts";
import { Repeated } from "../../kube/json-spelling.ts";
import type { Schema } from "../node.ts";

/**
 * Go reads a repeated field of a built-in kind over its earlier value, and so keeps what the later one leaves out.
 * `sent` has only the last values, which is how a custom resource is read.
 */
export function withRepeats<T>(
  { custom, root }: { readonly custom?: unknown; readonly root: Schema | undefined },
  sent: T,
  unabridged: Json | undefined,
): T {
  return custom || unabridged === undefined ? sent : (readOver(root, undefined, unabridged) as T);
}

function readOver(schema: Schema | undefined, earlier: Json | undefined, value: Json): Json {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) {
    const items = Array.isArray(earlier) ? earlier : [];
    return value.map((item, index) => readOver(schema?.items, items[index], item) ?? items[index] ?? null);
  }
  const struct = schema?.whenObject ?? schema;
  const result: JsonObject = schema?.type === "object" && isObject(earlier) ? earlier : {};
  for (const [name, given] of Object.entries(value)) {
    const field = struct?.properties?.get(name);
    for (const each of given instanceof Repeated ? given.values : [given as Json]) {
      // An entry of a map starts afresh.
      const before = field && getKey(result, name);
      if (each === null && before !== undefined && !isClearedByNull(struct as Schema, name, before)) continue;
      setKey(result, name, readOver(field ?? struct?.values, before, each));
    }
  }
  return result;
}

/** Null clears a pointer, a list, a map or a port's name, and leaves any other field as it is. */
function isClearedByNull({ properties, alwaysWritten = [] }: Schema, name: string, value: Json): boolean {
  const field = properties?.get(name) as Schema;
  if (field.items || field.values || field.type === "bytes") return true;
  if (field.type === "int-or-string" && typeof value === "string") return true;
  return !field.omitsEmpty && !alwaysWritten.some(([other, zero]) => other === name && zero !== null);
}
