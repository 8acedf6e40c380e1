import { isObject, type Json, type JsonObject, setKey } from "../../kube/json.ts";
import { fieldOf, type Schema } from "../node.ts";

/** A copy without the fields that a CRD's schema lacks. Unlike decoding, it leaves nulls and metadata, and adds nothing. */
export function pruned(schema: Schema | undefined, value: Json, keeps = false): Json {
  const keepsHere = keeps || schema?.preservesUnknown === true;
  if (Array.isArray(value)) return value.map((item) => pruned(schema?.items, item, keepsHere));
  if (!isObject(value) || (schema && !schema.source)) return value;
  const result: JsonObject = {};
  for (const [name, item = null] of Object.entries(value)) {
    const field = fieldOf(schema, name);
    if (field || keepsHere) setKey(result, name, field ? pruned(field, item) : item);
  }
  return result;
}
