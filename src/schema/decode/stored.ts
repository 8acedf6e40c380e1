import { isObject, type Json, type JsonObject } from "../../kube/json.ts";
import type { KubeObject } from "../../kube/objects.ts";
import type { Schema } from "../node.ts";
import type { KindSchema } from "../schemas.ts";
import { decode } from "./decode.ts";
import { pruned } from "./prune.ts";

const fieldsToVisit = new WeakMap<Schema, readonly (readonly [string, Schema])[]>();

/**
 * An admitted object as it comes back from storage, which cannot tell an empty list from none: a Role's `rules: []`,
 * which admission saw, returns as null. A custom resource gets the defaults of its stored version, those of a status
 * that was dropped too. It copies only what it changes.
 */
export function asStored(kind: KindSchema, object: KubeObject): KubeObject {
  if (!kind.custom) return stored(kind.root, object as Json) as KubeObject;
  const { root, storedAs } = kind;
  if (storedAs) {
    // Without a webhook, a conversion only prunes.
    const read = decode(storedAs, object as JsonObject);
    return read.typeErrors.length > 0 ? object : (pruned(root, read.object as Json) as KubeObject);
  }
  const lostStatus = object.status === undefined && root.properties?.get("status")?.default !== undefined;
  return lostStatus ? { ...object, status: decode(kind, {}).object.status } : object;
}

function stored(schema: Schema, value: Json): Json {
  if (Array.isArray(value)) {
    if (value.length === 0) return null;
    let list = value;
    for (let index = 0; schema.items?.properties && index < value.length; index++) {
      const item = stored(schema.items, value[index] as Json);
      if (item === value[index]) continue;
      if (list === value) list = value.slice();
      list[index] = item;
    }
    return list;
  }
  if (!isObject(value)) return value;
  let object = value;
  for (const [name, field] of fieldsOf(schema)) {
    const before = value[name];
    if (before === undefined) continue;
    const after = stored(field, before);
    if (after === before) continue;
    if (object === value) object = { ...value };
    object[name] = after;
  }
  return object;
}

/** The few fields that are, or lead to, a list that is written even when empty. */
function fieldsOf(schema: Schema): readonly (readonly [string, Schema])[] {
  let fields = fieldsToVisit.get(schema);
  if (fields) return fields;
  // Ends a cycle.
  fieldsToVisit.set(schema, []);
  fields = [...(schema.properties ?? [])].filter(
    ([, field]) => (field.type === "array" && !field.omitsEmpty) || fieldsOf(field.items ?? field).length > 0,
  );
  fieldsToVisit.set(schema, fields);
  return fields;
}
