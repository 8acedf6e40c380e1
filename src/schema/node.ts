import type { Json } from "../kube/json.ts";

export const JSON_TYPES = ["object", "array", "string", "integer", "number", "boolean"] as const;

/**
 * A CRD yields only JSON's types, `int-or-string` and `any`, with a `format` beside them. The others are the Go types
 * of built-in kinds (and of every `metadata`) that read and write themselves.
 */
export type SchemaType =
  (typeof JSON_TYPES)[number] | "int-or-string" | "any" | "quantity" | "bytes" | "time" | "micro-time";

/** One node of an unpacked schema. Nodes are shared, and those of built-in kinds may form cycles. */
export interface Schema {
  readonly type: SchemaType;
  /** `int32` or `int64` on a built-in integer; whatever a CRD says. */
  readonly format: string | undefined;
  /** An object's named fields. */
  readonly properties: ReadonlyMap<string, Schema> | undefined;
  /** A map's values: `additionalProperties`. */
  readonly values: Schema | undefined;
  readonly items: Schema | undefined;
  /** `x-kubernetes-list-type`. Absent means atomic. */
  readonly listType: "atomic" | "set" | "map" | undefined;
  readonly listMapKeys: readonly string[] | undefined;
  /** `x-kubernetes-map-type: atomic`, on a map or a struct. */
  readonly isAtomic: boolean;
  /** A strategic merge patch merges this list: by this key of its items, or as a set if it is "". */
  readonly patchMergeKey: string | undefined;
  /** A strategic merge patch of this struct, or of this list's items, may name the fields to keep: `$retainKeys`. */
  readonly retainsKeys: boolean;
  /** A strategic merge patch replaces this struct, and does not merge into it. */
  readonly replacesOnPatch: boolean;
  /** A CRD's default. On a built-in, only that of a list's map key, such as a port's `protocol`. */
  readonly default: Json | undefined;
  readonly nullable: boolean;
  readonly preservesUnknown: boolean;
  /** On a custom or embedded resource, whose `apiVersion`, `kind` and `metadata` are implied: what `metadata` is. */
  readonly objectMeta: Schema | undefined;
  /** What an `any` must be if it is an object, as in a CRD's own schema. Else it is a list of `items`, or a boolean. */
  readonly whenObject: Schema | undefined;
  /** As a field of a Go struct, it is left out when it is "", 0, false, or an empty list or map. */
  readonly omitsEmpty: boolean;
  /** The fields that are there even when they were not sent: a Go struct's zero values, or a CRD's defaults. */
  readonly alwaysWritten: readonly (readonly [name: string, value: Json])[] | undefined;
  /** The node as its CRD wrote it, with its constraints and rules. Absent on built-in types. */
  readonly source: OpenApiSchema | undefined;
  /** A built-in type as its pack holds it, for `structOf`. */
  readonly packed: object | string | undefined;
}

/** A node of an OpenAPI v3 schema, as in a CRD. */
export interface OpenApiSchema {
  readonly type?: string;
  readonly format?: string;
  readonly title?: string;
  readonly description?: string;
  readonly default?: Json;
  readonly nullable?: boolean;
  readonly enum?: readonly Json[];
  readonly minimum?: number;
  readonly maximum?: number;
  readonly exclusiveMinimum?: boolean;
  readonly exclusiveMaximum?: boolean;
  readonly multipleOf?: number;
  readonly minLength?: number;
  readonly maxLength?: number;
  readonly pattern?: string;
  readonly items?: OpenApiSchema;
  readonly minItems?: number;
  readonly maxItems?: number;
  readonly uniqueItems?: boolean;
  readonly properties?: Readonly<Record<string, OpenApiSchema>>;
  readonly additionalProperties?: OpenApiSchema | boolean;
  readonly required?: readonly string[];
  readonly minProperties?: number;
  readonly maxProperties?: number;
  readonly allOf?: readonly OpenApiSchema[];
  readonly anyOf?: readonly OpenApiSchema[];
  readonly oneOf?: readonly OpenApiSchema[];
  readonly not?: OpenApiSchema;
  readonly $ref?: string;
  readonly "x-kubernetes-int-or-string"?: boolean;
  readonly "x-kubernetes-preserve-unknown-fields"?: boolean;
  readonly "x-kubernetes-embedded-resource"?: boolean;
  readonly "x-kubernetes-list-type"?: "atomic" | "set" | "map";
  readonly "x-kubernetes-list-map-keys"?: readonly string[];
  readonly "x-kubernetes-map-type"?: "atomic" | "granular";
  readonly "x-kubernetes-patch-strategy"?: string;
  readonly "x-kubernetes-patch-merge-key"?: string;
  readonly "x-kubernetes-validations"?: readonly ValidationRule[];
}

/** One of `x-kubernetes-validations`. */
export interface ValidationRule {
  readonly rule: string;
  readonly message?: string;
  readonly messageExpression?: string;
  readonly reason?: string;
  readonly fieldPath?: string;
  readonly optionalOldSelf?: boolean;
}

/** Makes every node, so that all have one shape and the walks over them stay monomorphic. */
export function schemaNode(type: SchemaType, parts: Partial<Schema> = {}): Schema {
  return {
    type,
    format: parts.format,
    properties: parts.properties,
    values: parts.values,
    items: parts.items,
    listType: parts.listType,
    listMapKeys: parts.listMapKeys,
    isAtomic: parts.isAtomic ?? false,
    patchMergeKey: parts.patchMergeKey,
    retainsKeys: parts.retainsKeys ?? false,
    replacesOnPatch: parts.replacesOnPatch ?? false,
    default: parts.default,
    nullable: parts.nullable ?? false,
    preservesUnknown: parts.preservesUnknown ?? false,
    objectMeta: parts.objectMeta,
    whenObject: parts.whenObject,
    omitsEmpty: parts.omitsEmpty ?? false,
    alwaysWritten: parts.alwaysWritten,
    source: parts.source,
    packed: parts.packed,
  };
}

const TYPE_NAME = /* @__PURE__ */ schemaNode("string");

/** The schema of an object's field or a map's entry, if it has one. */
export function fieldOf(schema: Schema | undefined, name: string): Schema | undefined {
  if (schema?.objectMeta) {
    if (name === "metadata") return schema.objectMeta;
    if (name === "apiVersion" || name === "kind") return TYPE_NAME;
  }
  return schema?.properties?.get(name) ?? schema?.values;
}
