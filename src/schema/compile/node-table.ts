import { getKey } from "../../kube/json.ts";
import { JSON_TYPES, type OpenApiSchema, type SchemaType } from "../node.ts";
import type { PackedNode } from "../pack.ts";
import { type FactsOf, guessHolding, type Holding } from "./go-fields.ts";

/** The Go types that read and write themselves, by the end of their names. */
const SELF_READING: Readonly<Record<string, PackedNode>> = {
  "resource.Quantity": { type: "quantity" },
  "intstr.IntOrString": { type: "int-or-string", format: "int32" },
  "v1.Time": { type: "time" },
  "v1.MicroTime": { type: "micro-time" },
  "v1.FieldsV1": { type: "any" },
  "v1.JSON": { type: "any" },
  "runtime.RawExtension": { type: "any" },
};
const SCHEMA_OR_OTHER = /^(.*\.JSONSchemaProps)Or(Bool|Array|StringArray)$/;

/** Whether the named type is not read field by field, as a quantity is not. */
export function readsItself(name: string): boolean {
  return selfReading(name) !== undefined || SCHEMA_OR_OTHER.test(name);
}

function selfReading(name: string): PackedNode | undefined {
  return getKey(SELF_READING, name.split(".").slice(-2).join("."));
}

/** The name of the type that a node refers to, if it does. */
export function referenceOf(node: OpenApiSchema): string | undefined {
  return (node.$ref ?? node.allOf?.[0]?.$ref)?.split("/").at(-1);
}

/** Compiles the OpenAPI of Go types into a table in which equal nodes are one. */
export class NodeTable {
  readonly nodes: PackedNode[] = [];
  readonly #types: Readonly<Record<string, OpenApiSchema>>;
  readonly #factsOf: FactsOf;
  readonly #byText = new Map<string, number>();
  readonly #byName = new Map<string, number>();
  readonly #listKeys: ReadonlySet<string>;
  readonly #open = new Set<string>();

  constructor(types: Readonly<Record<string, OpenApiSchema>>, factsOf: FactsOf) {
    this.#types = types;
    this.#factsOf = factsOf;
    this.#listKeys = new Set(Object.values(types).flatMap(listKeysIn));
  }

  /** The index of a named type. */
  named(name: string): number {
    const known = this.#byName.get(name);
    if (known !== undefined) return known;
    if (this.#open.has(name)) {
      // A type that holds itself needs its index before it is complete.
      this.#byName.set(name, this.nodes.length);
      return this.nodes.push({ type: "object", properties: {} }) - 1;
    }
    this.#open.add(name);
    const node = this.#compileNamed(name);
    this.#open.delete(name);
    const index = this.#byName.get(name) ?? this.#add(node);
    this.nodes[index] = node;
    this.#byText.set(JSON.stringify(node), index);
    this.#byName.set(name, index);
    return index;
  }

  #compileNamed(name: string): PackedNode {
    const type = getKey(this.#types, name);
    if (!type) throw new Error(`the OpenAPI refers to the type ${name}, but does not define it`);
    const [, schemaType, other] = SCHEMA_OR_OTHER.exec(name) ?? [];
    if (schemaType) {
      const whenObject = this.named(schemaType);
      if (other === "Bool") return { type: "any", whenObject };
      return { type: "any", whenObject, items: other === "Array" ? whenObject : this.#add({ type: "string" }) };
    }
    return selfReading(name) ?? this.#compile(type, name);
  }

  #add(node: PackedNode): number {
    const text = JSON.stringify(node);
    const index = this.#byText.get(text) ?? this.nodes.push(node) - 1;
    this.#byText.set(text, index);
    return index;
  }

  /** The index of a node, with the traits that its place gives it. */
  #index(source: OpenApiSchema, owner: string, traits: Partial<PackedNode> = {}): number {
    const name = referenceOf(source);
    const patching = patchTraits(source);
    if (name === undefined) return this.#add({ ...this.#compile(source, owner), ...patching, ...traits });
    const index = this.named(name);
    if (this.#open.has(name)) return index;
    const { isAtomic, ...node } = this.nodes[index] as PackedNode;
    const mapType = source["x-kubernetes-map-type"] ?? (isAtomic && "atomic");
    return this.#add({ ...node, ...(mapType === "atomic" && { isAtomic: true }), ...patching });
  }

  #compile(source: OpenApiSchema, owner: string): PackedNode {
    const type = typeOf(source);
    if (type === "array") return { type, items: this.#index(source.items ?? {}, owner), ...listTraits(source) };
    if (type !== "object") {
      return type === "integer" && source.format === "int32" ? { type, format: "int32" } : { type };
    }
    const atomic = source["x-kubernetes-map-type"] === "atomic" && { isAtomic: true as const };
    const values = source.additionalProperties;
    if (values) return { type, values: this.#index(values === true ? {} : values, owner), ...atomic };
    return { type, ...this.#compileFields(source, owner), ...atomic };
  }

  #compileFields(source: OpenApiSchema, owner: string): Omit<PackedNode, "type"> {
    const properties: Record<string, number> = {};
    const zeroes: string[] = [];
    const nulls: string[] = [];
    const numbers: string[] = [];
    for (const name of Object.keys(source.properties ?? {}).sort()) {
      const field = source.properties?.[name] as OpenApiSchema;
      const facts = this.#factsOf(owner, name);
      const holding = facts?.holding ?? this.#guessHolding(owner, field, source.required?.includes(name) ?? false);
      if (holding === "written") zeroes.push(name);
      if (holding === "nullPointer") nulls.push(name);
      numbers.push(facts?.number ?? "");
      // Merging needs the default of a list's key. Any other is for the kind's own rules to apply.
      const keyDefault = this.#listKeys.has(`${owner}.${name}`) ? (facts?.default ?? field.default) : undefined;
      properties[name] = this.#index(field, `${owner}.${name}`, {
        ...(holding === "omitted" && { omitsEmpty: true }),
        ...(keyDefault !== undefined && { default: keyDefault }),
      });
    }
    const required = Object.keys(properties).filter((name) => source.required?.includes(name));
    const struct = {
      name: owner,
      ...(required.length > 0 && { required }),
      ...(numbers.some(Boolean) && { numbers: numbers.join() }),
    };
    return { struct, properties, ...(zeroes.length > 0 && { zeroes }), ...(nulls.length > 0 && { nulls }) };
  }

  #guessHolding(owner: string, field: OpenApiSchema, isRequired: boolean): Holding {
    const reference = referenceOf(field);
    const named = reference === undefined ? undefined : this.nodes[this.named(reference)];
    const isStruct = (named ?? field).properties !== undefined;
    const hasDefault = field.default !== undefined;
    return guessHolding({ owner, type: named?.type ?? typeOf(field), isStruct, isRequired, hasDefault });
  }
}

function typeOf({ type, format }: OpenApiSchema): SchemaType {
  if (type === "string" && format === "byte") return "bytes";
  return JSON_TYPES.find((known) => known === type) ?? "any";
}

function patchTraits(source: OpenApiSchema): Partial<PackedNode> {
  const strategies = source["x-kubernetes-patch-strategy"]?.split(",") ?? [];
  return {
    ...(strategies.includes("retainKeys") && { retainsKeys: true }),
    ...(strategies.includes("replace") && { replacesOnPatch: true }),
  };
}

/** A list without a list type takes one from its patch strategy. */
function listTraits(source: OpenApiSchema): Partial<PackedNode> {
  const isMerged = source["x-kubernetes-patch-strategy"]?.split(",").includes("merge");
  const patchMergeKey = isMerged ? (source["x-kubernetes-patch-merge-key"] ?? "") : undefined;
  const listType = source["x-kubernetes-list-type"] ?? (patchMergeKey ? "map" : isMerged ? "set" : "atomic");
  return {
    ...(listType !== "atomic" && { listType }),
    ...(listType === "map" && { listMapKeys: source["x-kubernetes-list-map-keys"] ?? [patchMergeKey ?? ""] }),
    ...(isMerged && { patchMergeKey }),
  };
}

/** The fields that key the lists of a type, each as `ItemType.field`. */
function listKeysIn(type: OpenApiSchema): string[] {
  return Object.values(type.properties ?? {}).flatMap((field) => {
    const { listMapKeys = [] } = listTraits(field);
    return listMapKeys.map((key) => `${referenceOf(field.items ?? {})}.${key}`);
  });
}
