import { copy, isObject, type Json, type JsonObject, MAX_DEPTH, setKey } from "../../kube/json.ts";
import { fieldOf, type Schema } from "../node.ts";
import { decodeStruct } from "./built-in.ts";
import { Findings } from "./findings.ts";

/**
 * Copies an object of a custom resource, pruned and defaulted. A value of the wrong type stays, for validation to report.
 * `keeps` says that unknown fields are preserved here.
 */
export function decodeCustomObject(
  schema: Schema | undefined,
  input: JsonObject,
  keeps: boolean,
  depth: number,
  found: Findings,
): JsonObject {
  const result: JsonObject = {};
  for (const name in input) {
    const sent = input[name];
    if (sent === undefined) continue;
    found.path[depth] = name;
    if (schema?.objectMeta && (name === "metadata" || name === "apiVersion" || name === "kind")) {
      const declared = schema.properties?.get(name);
      const isPruned = sent === null && declared?.nullable === false && declared.default === undefined;
      if (!isPruned) result[name] = decodeHeader(schema, name, sent, depth + 1, found);
      continue;
    }
    const field = schema?.properties?.get(name) ?? schema?.values;
    if (!field && !keeps) found.unknown(depth, schema, name);
    else if (sent !== null || !field || field.nullable || field.default !== undefined) {
      setKey(result, name, decodeCustom(field, sent, !field, depth + 1, found));
    }
  }
  if (schema?.alwaysWritten) fillDefaults(schema, result, depth, found);
  return result;
}

function decodeCustom(schema: Schema | undefined, value: Json, keeps: boolean, depth: number, found: Findings): Json {
  if (value === null) return schema?.default === undefined || schema.nullable ? null : defaultOf(schema, depth, found);
  if (typeof value !== "object") return value;
  if (depth > MAX_DEPTH) return found.tooDeep(depth);
  const keepsHere = keeps || schema?.preservesUnknown === true;
  if (!Array.isArray(value)) return decodeCustomObject(schema, value, keepsHere, depth, found);
  const result = value.slice();
  for (let index = 0; index < result.length; index++) {
    found.path[depth] = index;
    result[index] = decodeCustom(schema?.items, result[index] ?? null, keepsHere, depth + 1, found);
  }
  return result;
}

function fillDefaults(schema: Schema, object: JsonObject, depth: number, found: Findings): void {
  for (const [name] of schema.alwaysWritten ?? []) {
    if (Object.hasOwn(object, name)) continue;
    found.path[depth] = name;
    const field = schema.properties?.get(name) as Schema;
    if (!schema.objectMeta || name !== "metadata") setKey(object, name, defaultOf(field, depth + 1, found));
    else object.metadata = decodeHeader(schema, name, field.default as Json, depth + 1, new Findings());
  }
}

/** Defaults apply inside a default too. What is pruned from one is no fault of the object. */
function defaultOf(schema: Schema, depth: number, found: Findings): Json {
  const reported = found.unknownFields.length;
  const value = decodeCustom(schema, schema.default as Json, false, depth, found);
  found.unknownFields.length = reported;
  return value;
}

/** A resource's `apiVersion`, `kind` and `metadata` are Go types, whatever the CRD says of them. */
function decodeHeader(resource: Schema, name: string, value: Json, depth: number, found: Findings): Json {
  const schema = fieldOf(resource, name) as Schema;
  if (name !== "metadata") return typeof value === "string" ? value : found.mistyped(depth, schema, value);
  if (value !== null && !isObject(value)) return found.mistyped(depth, schema, value);
  let metadata = decodeStruct(schema, value ?? {}, depth, found);
  if (depth === 1) return metadata;

  // Only an embedded resource's metadata can have defaults. Storage reads them as it reads what was sent.
  const declared = resource.properties?.get(name);
  if (declared?.properties) {
    fillMetadataDefaults(declared, metadata);
    metadata = decodeStruct(schema, metadata, 0, new Findings());
  }
  if (metadata.creationTimestamp === null) delete metadata.creationTimestamp;
  return metadata;
}

function fillMetadataDefaults(schema: Schema, object: JsonObject): void {
  for (const [name, field] of schema.properties ?? []) {
    if (!Object.hasOwn(object, name) && field.default !== undefined) setKey(object, name, copy(field.default));
    const value = Object.hasOwn(object, name) ? object[name] : undefined;
    if (isObject(value)) fillMetadataDefaults(field, value);
  }
}
