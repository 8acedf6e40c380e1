import { parseKindName } from "../../kube/objects.ts";
import type { Definition, DefinitionVersion } from "../definition.ts";
import type { OpenApiSchema } from "../node.ts";
import { referenceOf } from "./node-table.ts";
import type { ServedKind } from "./served-kinds.ts";

const PROSE = ["description", "title", "example", "externalDocs", "x-kubernetes-group-version-kind"];

/** A Go struct holds its metadata by value, which shows as a default. What a server publishes for a CRD has none. */
export function isCustomType(type: OpenApiSchema): boolean {
  return type.properties?.metadata?.default === undefined;
}

/** The CRD behind a published kind, as far as OpenAPI shows it: the paths of its scale subresource are lost. */
export function definitionOf(served: ServedKind, type: OpenApiSchema): Definition {
  const { group, version, kind } = parseKindName(`${served.apiVersion}/${served.kind}`);
  const subresources = served.subResources?.some(({ name }) => name === "status") ? { status: {} } : undefined;
  const versions = [{ name: version, served: true, schema: { openAPIV3Schema: type }, subresources }];
  const scope = served.namespaced ? "Namespaced" : "Cluster";
  return { spec: { group, scope, names: { kind, plural: served.resource }, versions } };
}

/** Only what Postern reads: no prose, no status, no version that is neither served nor stored. */
export function slimDefinition({ spec: { group, scope, names, ...spec } }: Definition): Definition {
  const versions = spec.versions.filter(({ served, storage }) => served || storage).map(slimVersion);
  const conversion = spec.conversion?.strategy === "Webhook" ? { strategy: "Webhook" } : undefined;
  return { spec: { group, scope, names, versions, conversion } };
}

function slimVersion(version: DefinitionVersion): DefinitionVersion {
  const { name, served, storage, deprecated, deprecationWarning, subresources, selectableFields } = version;
  return {
    ...{ name, served, storage, deprecated, deprecationWarning, subresources, selectableFields },
    additionalPrinterColumns: version.additionalPrinterColumns?.map(({ description: _, ...column }) => column),
    schema: { openAPIV3Schema: slimSchema(version.schema.openAPIV3Schema) },
  };
}

function slimSchema(node: OpenApiSchema): OpenApiSchema {
  // Only `metadata` is published as a reference.
  if (referenceOf(node)) return { type: "object" };
  const { properties, additionalProperties: values, items, not, allOf, anyOf, oneOf } = node;
  const fields = Object.entries(properties ?? {}).map(([name, field]) => [name, slimSchema(field)]);
  return {
    ...Object.fromEntries(Object.entries(node).filter(([keyword]) => !PROSE.includes(keyword))),
    ...(properties && { properties: Object.fromEntries(fields) }),
    ...(values && values !== true && { additionalProperties: slimSchema(values) }),
    ...(items && { items: slimSchema(items) }),
    ...(not && { not: slimSchema(not) }),
    ...(allOf && { allOf: allOf.map(slimSchema) }),
    ...(anyOf && { anyOf: anyOf.map(slimSchema) }),
    ...(oneOf && { oneOf: oneOf.map(slimSchema) }),
  };
}
