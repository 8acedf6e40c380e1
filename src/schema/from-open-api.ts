import type { Json } from "../kube/json.ts";
import { JSON_TYPES, type OpenApiSchema, type Schema, schemaNode } from "./node.ts";

/** Converts a node of a CRD's schema, and all below it. */
export function fromOpenApi(source: OpenApiSchema, objectMeta?: Schema, isRoot = false): Schema {
  const convert = (child: OpenApiSchema): Schema => fromOpenApi(child, objectMeta);
  const { properties, additionalProperties: values, items } = source;
  const fields = Object.entries(properties ?? {}).map(([name, field]) => [name, convert(field)] as const);
  const defaults = fields.flatMap(([name, field]) => (field.default === undefined ? [] : [[name, field.default]]));
  const type = source["x-kubernetes-int-or-string"] ? "int-or-string" : JSON_TYPES.find((one) => one === source.type);
  return schemaNode(type ?? "any", {
    format: source.format ?? undefined,
    properties: properties ? new Map(fields) : undefined,
    values: typeof values === "boolean" ? convert({ nullable: true }) : values ? convert(values) : undefined,
    items: items ? convert(items) : undefined,
    listType: source["x-kubernetes-list-type"] ?? undefined,
    listMapKeys: source["x-kubernetes-list-map-keys"] ?? undefined,
    isAtomic: source["x-kubernetes-map-type"] === "atomic",
    default: source.default ?? undefined,
    nullable: source.nullable,
    preservesUnknown: source["x-kubernetes-preserve-unknown-fields"],
    objectMeta: isRoot || source["x-kubernetes-embedded-resource"] ? objectMeta : undefined,
    alwaysWritten: defaults.length > 0 ? (defaults as [string, Json][]) : undefined,
    source,
  });
}
