import type { JsonObject } from "../../kube/json.ts";
import type { Schema, SchemaType } from "../node.ts";
import { structOf } from "../unpack.ts";

export const META = "io.k8s.apimachinery.pkg.apis.meta.v1";
const TIME = { type: "string", format: "date-time" };

/** The types that read themselves, with the names by which the server publishes them. */
const NAMED: { readonly [Type in SchemaType]?: readonly [name: string, schema: JsonObject] } = {
  quantity: ["io.k8s.apimachinery.pkg.api.resource.Quantity", { oneOf: [{ type: "string" }, { type: "number" }] }],
  "int-or-string": [
    "io.k8s.apimachinery.pkg.util.intstr.IntOrString",
    { format: "int-or-string", oneOf: [{ type: "integer" }, { type: "string" }] },
  ],
  time: [`${META}.Time`, TIME],
  "micro-time": [`${META}.MicroTime`, TIME],
  any: ["io.k8s.apimachinery.pkg.runtime.RawExtension", { type: "object" }],
};
const ZEROES: { readonly [Type in SchemaType]?: JsonObject[string] } = { string: "", integer: 0, boolean: false };

export function referenceTo(name: string): JsonObject {
  return { $ref: `#/components/schemas/${name}` };
}

/** The named types of one OpenAPI document. */
export class Components {
  readonly schemas: Record<string, JsonObject> = {};
  readonly #names = new Map<Schema, string>();

  /** Adds a struct, with all that it refers to, and gives its name. A pack of format 1 has none, hence `fallback`. */
  addStruct(schema: Schema, fallback: string): string {
    const struct = structOf(schema);
    const name = struct?.name ?? this.#names.get(schema) ?? fallback;
    this.#names.set(schema, name);
    if (name in this.schemas) return name;

    const properties: JsonObject = {};
    this.schemas[name] = { type: "object", required: struct?.required?.slice(), properties };
    const written = new Map(schema.alwaysWritten);
    for (const [key, field] of schema.properties ?? []) {
      const zero = field.properties ? {} : ZEROES[field.type];
      const isWritten = (written.get(key) ?? null) !== null;
      properties[key] = {
        ...this.#describe(field, `${name}.${key}`),
        default: field.default ?? (isWritten ? zero : undefined),
      };
    }
    return name;
  }

  #describe(schema: Schema, place: string): JsonObject {
    const strategies = [
      ...(schema.patchMergeKey === undefined ? [] : ["merge"]),
      ...(schema.retainsKeys ? ["retainKeys"] : []),
      ...(schema.replacesOnPatch ? ["replace"] : []),
    ];
    return {
      ...this.#typeOf(schema, place),
      "x-kubernetes-list-type": schema.type === "array" ? (schema.listType ?? "atomic") : undefined,
      "x-kubernetes-list-map-keys": schema.listMapKeys?.slice(),
      "x-kubernetes-map-type": schema.isAtomic ? "atomic" : undefined,
      "x-kubernetes-patch-strategy": strategies.join() || undefined,
      "x-kubernetes-patch-merge-key": schema.patchMergeKey || undefined,
    };
  }

  #typeOf(schema: Schema, place: string): JsonObject {
    const { type, format, items, values } = schema;
    // Nothing may stand beside a `$ref`, so it goes in an `allOf`.
    if (schema.properties) return { allOf: [referenceTo(this.addStruct(schema, place))] };
    const [name, named] = this.#selfReading(schema, place) ?? [];
    if (name && named) {
      this.schemas[name] = named;
      return { allOf: [referenceTo(name)] };
    }
    if (items) return { type, items: this.#describe(items, place) };
    if (values) return { type, additionalProperties: this.#describe(values, place) };
    if (type === "bytes") return { type: "string", format: "byte" };
    return { type, format: type === "integer" ? (format ?? "int64") : undefined };
  }

  #selfReading({ type, whenObject, items }: Schema, place: string): readonly [string, JsonObject] | undefined {
    if (!whenObject) return NAMED[type];
    const other = items ? (items.type === "string" ? "StringArray" : "Array") : "Bool";
    return [`${this.addStruct(whenObject, place)}Or${other}`, {}];
  }
}
