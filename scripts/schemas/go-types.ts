import type { Json } from "../../src/kube/json.ts";
import type { FieldFacts, Holding } from "../../src/schema/compile/go-fields.ts";
import { readsItself } from "../../src/schema/compile/node-table.ts";
import type { OpenApiSchema } from "../../src/schema/node.ts";
import { type GoStructField, type GoType, type Markers, readPackage } from "./go-package.ts";

const SCALARS: Readonly<Record<string, OpenApiSchema>> = {
  string: { type: "string" },
  bool: { type: "boolean" },
  int32: { type: "integer", format: "int32" },
  int64: { type: "integer" },
  float64: { type: "number" },
  "[]byte": { type: "string", format: "byte" },
  "k8s.io/apimachinery/pkg/types.UID": { type: "string" },
  "k8s.io/apimachinery/pkg/types.NodeName": { type: "string" },
};
const ZEROES: Readonly<Record<string, Json>> = { string: "", integer: 0 };

/** A field as JSON shows it: those of embedded structs stand beside their holder's own. */
interface FlatField extends GoStructField {
  readonly name: string;
  readonly options: readonly string[];
  readonly numbers: readonly string[];
}

/** Describes Go types as the server's OpenAPI does, and keeps what that leaves out as `facts`. */
export class GoTypes {
  readonly schemas: Record<string, OpenApiSchema> = {};
  /** By `type.field`. */
  readonly facts = new Map<string, FieldFacts>();
  readonly #root: string;
  readonly #packages = new Map<string, GoType[]>();

  constructor(root: string) {
    this.#root = root;
  }

  inPackage(path: string): GoType[] {
    const types = this.#packages.get(path) ?? readPackage(this.#root, path);
    this.#packages.set(path, types);
    return types;
  }

  /** Describes a struct, with all that it refers to, and gives its name in OpenAPI. */
  describe(id: string): string {
    const name = id.replace("k8s.io", "io.k8s").replaceAll("/", ".");
    if (name in this.schemas) return name;
    this.schemas[name] = {};
    if (readsItself(name)) return name;

    const fields = this.#fieldsOf(id);
    for (const field of fields) this.facts.set(`${name}.${field.name}`, this.#factsOf(field));
    this.schemas[name] = {
      type: "object",
      properties: Object.fromEntries(fields.map((field) => [field.name, this.#fieldSchema(field)])),
      required: fields.filter(isRequired).map((field) => field.name),
      ...mergeTraits(this.#find(id).markers),
    };
    return name;
  }

  #find(id: string): GoType {
    const type = this.inPackage(id.slice(0, id.lastIndexOf("."))).find((each) => each.id === id);
    if (!type) throw new Error(`the Go type ${id} was not found`);
    return type;
  }

  #fieldsOf(id: string, within: readonly string[] = []): FlatField[] {
    const { fields, underlying } = this.#find(id);
    if (underlying) return this.#fieldsOf(underlying, within);
    return (fields ?? []).flatMap((field) => {
      if (field.tags.json === undefined || field.tags.json === "-") return [];
      const [name = "", ...options] = field.tags.json.split(",");
      const numbers = [...within, field.tags.protobuf?.split(",")[1] ?? ""];
      return name ? [{ ...field, name, options, numbers }] : this.#fieldsOf(field.type, numbers);
    });
  }

  #schemaOf(type: string): OpenApiSchema {
    const scalar = SCALARS[type];
    if (scalar) return scalar;
    const [, wrapper, inner = ""] = /^(\*|\[\]|map\[[\w.]+\])(.*)$/.exec(type) ?? [];
    if (wrapper === "*") return this.#schemaOf(inner);
    if (wrapper === "[]") return { type: "array", items: this.#schemaOf(inner) };
    if (wrapper) return { type: "object", additionalProperties: this.#schemaOf(inner) };

    const named = readsItself(type.replaceAll("/", ".")) ? undefined : this.#find(type);
    const underlying = named?.underlying && this.#schemaOf(named.underlying);
    if (underlying && (named?.isAlias || !underlying.$ref)) return underlying;
    return { $ref: `#/components/schemas/${this.describe(type)}` };
  }

  #fieldSchema({ type, tags, markers, options }: FlatField): OpenApiSchema {
    const schema = this.#schemaOf(type);
    const [marked] = markers.get("default") ?? [];
    const zero = type.startsWith("*") || options.includes("omitempty") ? undefined : ZEROES[schema.type ?? ""];
    return {
      ...schema,
      ...mergeTraits(markers),
      default: marked === undefined || marked.startsWith("ref(") ? zero : JSON.parse(marked),
      "x-kubernetes-patch-strategy": tags.patchStrategy,
      "x-kubernetes-patch-merge-key": tags.patchMergeKey,
    };
  }

  #factsOf(field: FlatField): FieldFacts {
    // `apiVersion` and `kind` have no number: they travel in the envelope.
    return { holding: this.#holdingOf(field), number: field.numbers.includes("") ? "" : field.numbers.join(".") };
  }

  #holdingOf({ type, options }: FlatField): Holding {
    const omitsEmpty = options.includes("omitempty");
    if (type.startsWith("*")) return omitsEmpty ? "pointer" : "nullPointer";
    // `omitempty` does nothing to a struct.
    if (this.#schemaOf(type).$ref) return options.includes("omitzero") ? "pointer" : "written";
    return omitsEmpty ? "omitted" : "written";
  }
}

function isRequired({ markers, options }: FlatField): boolean {
  return markers.has("required") || !(markers.has("optional") || options.includes("omitempty"));
}

function mergeTraits(markers: Markers): OpenApiSchema {
  const [listType] = markers.get("listType") ?? [];
  const [mapType] = markers.get("mapType") ?? markers.get("structType") ?? [];
  return {
    "x-kubernetes-list-type": listType,
    "x-kubernetes-list-map-keys": markers.get("listMapKey"),
    "x-kubernetes-map-type": mapType,
  } as OpenApiSchema;
}
