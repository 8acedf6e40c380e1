// The public catalogues hold JSON Schemas that were made from CRDs. This turns one back.
import { isObject, type Json, type JsonObject } from "../../kube/json.ts";
import { type GroupVersionKind, type KubeObject, likelyPlural } from "../../kube/objects.ts";
import { listIn, objectIn, objectsIn } from "./fields.ts";

/** The label of a CRD that was made from a catalogue's schema. */
export const FROM_CATALOG = "postern/from-catalog";

const PRESERVES = "x-kubernetes-preserve-unknown-fields";

/** A catalogue's file for a kind, from its root. `undefined` if the names could lead anywhere else. */
export function catalogPathOf({ group, version, kind }: GroupVersionKind): string | undefined {
  const path = `${group}/${kind}_${version}.json`.toLowerCase();
  return /^[a-z\d][a-z\d.-]*\/[a-z\d-]+_[a-z\d-]+\.json$/.test(path) ? path : undefined;
}

/** A CRD that serves each of `schemas` by its version. No catalogue gives the plural or the scope, so both are guessed. */
export function definitionFrom(group: string, kind: string, schemas: ReadonlyMap<string, JsonObject>): KubeObject {
  const plural = likelyPlural(kind);
  const versions = [...schemas].map(([name, schema]) => ({
    name,
    served: true,
    schema: { openAPIV3Schema: rootOf(schema) },
    subresources: objectIn(schema.properties).status ? { status: {} } : {},
  }));
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${plural}.${group}`, labels: { [FROM_CATALOG]: "" } },
    spec: { group, names: { kind, plural }, scope: /^Cluster[A-Z]/.test(kind) ? "Cluster" : "Namespaced", versions },
  };
}

function rootOf(schema: JsonObject): JsonObject {
  // A catalogue leaves the root open, only because a CRD need not list `metadata`.
  const root = structural(schema.properties ? { additionalProperties: false, ...schema } : schema);
  const { metadata, ...properties } = objectIn(root.properties);
  const { name, generateName } = objectIn(objectIn(metadata).properties);
  const names = Object.fromEntries(Object.entries({ name, generateName }).filter(([, each]) => each));
  return { ...root, type: "object", properties: { ...properties, metadata: { type: "object", properties: names } } };
}

function structural(schema: JsonObject): JsonObject {
  const { type, properties, additionalProperties, items, description, ...result } = schema;
  const types = [type ?? []].flat();
  if (types.includes("null")) result.nullable = true;
  const [only, second] = types.filter((each) => each !== "null");
  if (only && !second) result.type = only;

  if (isIntOrString(schema)) {
    for (const key of ["type", "oneOf", "anyOf", "format"]) delete result[key];
    return { ...result, "x-kubernetes-int-or-string": true };
  }
  for (const key of ["allOf", "anyOf", "oneOf", "not"]) if (result[key]) result[key] = opened(result[key]);
  if (isObject(items)) result.items = structural(items);
  else if (result.type === "array") result.items = { [PRESERVES]: true };
  if (isObject(additionalProperties)) result.additionalProperties = structural(additionalProperties);
  if (isObject(properties)) {
    // The catalogue's script takes a field that is named `properties` for the keyword, and adds a boolean beside it.
    const fields = Object.entries(properties).filter(([, field]) => isObject(field));
    result.properties = Object.fromEntries(fields.map(([name, field]) => [name, structural(field as JsonObject)]));
  }
  // JSON Schema allows what it does not list, where a CRD refuses it.
  const isOpen = additionalProperties === undefined || additionalProperties === true;
  if (isOpen && (result.type ?? "object") === "object") result[PRESERVES] = true;
  return result;
}

function isIntOrString(schema: JsonObject): boolean {
  const choices = [...objectsIn(schema.oneOf ?? schema.anyOf).map(({ type }) => type), ...listIn(schema.type)];
  const types = new Set(choices.flat().filter((type) => type !== "null"));
  return (
    schema["x-kubernetes-int-or-string"] === true ||
    schema.format === "int-or-string" ||
    (types.size === 2 && types.has("string") && types.has("integer"))
  );
}

/** The script also closes the alternatives of a field, each of which lists only the fields that it is about. */
function opened(value: Json): Json {
  if (Array.isArray(value)) return value.map(opened);
  if (!isObject(value)) return value;
  const kept = Object.entries(value).filter(([key, item]) => key !== "additionalProperties" || item !== false);
  return Object.fromEntries(kept.map(([key, item]) => [key, opened(item ?? null)]));
}
