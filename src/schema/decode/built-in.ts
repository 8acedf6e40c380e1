import { copy, isObject, type Json, type JsonObject, MAX_DEPTH, nestsTooDeep, setKey } from "../../kube/json.ts";
import type { Schema } from "../node.ts";
import { zeroOf } from "../unpack.ts";
import type { Findings } from "./findings.ts";
import { readScalar } from "./scalars.ts";

/** Copies an object as if Go read it into a struct and wrote it out again. */
export function decodeStruct(schema: Schema, input: JsonObject, depth: number, found: Findings): JsonObject {
  const properties = schema.properties as ReadonlyMap<string, Schema>;
  const result: JsonObject = {};
  for (const name in input) {
    const sent = input[name];
    if (sent === undefined) continue;
    const field = properties.get(name);
    if (field === undefined) found.unknown(depth, schema, name);
    else if (typeof sent === "string" && field.type === "string") {
      if (sent !== "" || !field.omitsEmpty) result[name] = sent;
    } else if (sent !== null) {
      found.path[depth] = name;
      const value = decodeValue(field, sent, depth + 1, found);
      if (value !== null && !(field.omitsEmpty && isEmpty(value))) result[name] = value;
    }
  }
  const { alwaysWritten } = schema;
  if (alwaysWritten) for (const entry of alwaysWritten) result[entry[0]] ??= copy(entry[1]);
  return result;
}

function decodeValue(schema: Schema, value: Json, depth: number, found: Findings): Json {
  // A nil []byte is stored, and comes back, as an empty one.
  if (value === null) return schema.type === "bytes" ? "" : copy(zeroOf(schema));
  if (depth > MAX_DEPTH) return found.tooDeep(depth);
  switch (schema.type) {
    case "object":
      if (!isObject(value)) return found.mistyped(depth, schema, value);
      if (schema.properties) return decodeStruct(schema, value, depth, found);
      return decodeMap(schema.values as Schema, value, depth, found);
    case "array":
      if (!Array.isArray(value)) return found.mistyped(depth, schema, value);
      return decodeList(schema.items as Schema, value, depth, found);
    case "any":
      return decodeAny(schema, value, depth, found);
    default: {
      const scalar = readScalar(schema, value);
      return scalar === undefined ? found.mistyped(depth, schema, value) : scalar;
    }
  }
}

function decodeMap(values: Schema, input: JsonObject, depth: number, found: Findings): JsonObject {
  const result: JsonObject = {};
  for (const key in input) {
    const sent = input[key];
    if (sent === undefined) continue;
    found.path[depth] = key;
    const isDone = typeof sent === "string" && values.type === "string";
    setKey(result, key, isDone ? sent : decodeValue(values, sent, depth + 1, found));
  }
  return result;
}

function decodeList(items: Schema, input: Json[], depth: number, found: Findings): Json[] {
  const result = input.slice();
  for (let index = 0; index < result.length; index++) {
    found.path[depth] = index;
    result[index] = decodeValue(items, result[index] ?? null, depth + 1, found);
  }
  return result;
}

function decodeAny({ whenObject, items }: Schema, value: Json, depth: number, found: Findings): Json {
  if (!whenObject) return nestsTooDeep(value) ? found.tooDeep(depth) : copy(value);
  // Such a type reads itself, and drops unknown fields without a word.
  const reported = found.unknownFields.length;
  let result: Json = null;
  if (isObject(value)) result = decodeStruct(whenObject, value, depth, found);
  else if (!items) result = typeof value === "boolean" ? value : found.mistyped(depth, whenObject, value);
  else if (Array.isArray(value) && value.length > 0) result = decodeList(items, value, depth, found);
  found.unknownFields.length = reported;
  return result;
}

function isEmpty(value: Json): boolean {
  if (typeof value !== "object") return !value;
  if (Array.isArray(value)) return value.length === 0;
  for (const _ in value) return false;
  return true;
}
