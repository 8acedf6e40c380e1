import type { Json } from "../kube/json.ts";
import { type Schema, schemaNode } from "./node.ts";
import type { GoStruct, PackedNode, SchemaPack } from "./pack.ts";

/** A pack's nodes, of which those in text are still to be parsed. */
export function entriesOf<Node>(nodes: readonly Node[] | string): readonly (Node | string)[] {
  return typeof nodes === "string" ? nodes.trim().split("\n") : nodes;
}

/** Every node of a pack, parsed. */
export function nodesOf({ nodes }: SchemaPack): PackedNode[] {
  return entriesOf(nodes).map(parsed);
}

/** It is parsed again for whoever asks, so that admission does not hold it in memory. */
export function structOf({ packed }: Schema): GoStruct | undefined {
  return packed === undefined ? undefined : parsed(packed).struct;
}

function parsed(entry: object | string | undefined): PackedNode {
  try {
    const node = typeof entry === "string" ? JSON.parse(entry) : entry;
    if (typeof node.type === "string") return node;
  } catch {
    // Whatever is wrong with it, the remedy is the same.
  }
  throw new Error("the schema pack is damaged: compile it again with `postern schemas`");
}

/** Gives the function that unpacks a node, with all below it, once. */
export function unpacker(nodes: SchemaPack["nodes"]): (index: number) => Schema {
  const entries = entriesOf(nodes);
  const unpacked = entries.map((): Schema | undefined => undefined);
  const optional = (index: number | undefined): Schema | undefined => (index === undefined ? undefined : at(index));

  function at(index: number): Schema {
    const known = unpacked[index];
    if (known) return known;
    const packed = parsed(entries[index]);
    const { zeroes = [], nulls = [] } = packed;
    const properties = packed.properties && new Map<string, Schema>();
    const written = [...nulls, ...zeroes];
    const alwaysWritten = written.length > 0 ? written.map((name): [string, Json] => [name, null]) : undefined;
    const node = schemaNode(packed.type, {
      ...packed,
      packed: entries[index],
      properties,
      alwaysWritten,
      values: optional(packed.values),
      items: optional(packed.items),
      whenObject: optional(packed.whenObject),
    });
    // Every cycle passes through a struct's fields, so these come after the node is known.
    unpacked[index] = node;
    for (const [name, field] of Object.entries(packed.properties ?? {})) properties?.set(name, at(field));
    for (const entry of alwaysWritten?.slice(nulls.length) ?? []) {
      entry[1] = zeroOf(properties?.get(entry[0]) as Schema);
    }
    return node;
  }

  return at;
}

const EMPTY_STRUCT = /* @__PURE__ */ Object.freeze({});

/** The JSON of a Go value that nothing was read into. It may be shared, so copy it before a change. */
export function zeroOf(schema: Schema): Json {
  switch (schema.type) {
    case "object":
      if (!schema.properties) return null;
      return schema.alwaysWritten ? Object.fromEntries(schema.alwaysWritten) : EMPTY_STRUCT;
    case "string":
      return "";
    case "integer":
    case "number":
    case "int-or-string":
      return 0;
    case "boolean":
      return false;
    case "quantity":
      return "0";
    default:
      return null;
  }
}
