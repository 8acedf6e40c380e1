import type { Json } from "../kube/json.ts";
import { type Schema, schemaNode } from "./node.ts";
import type { PackedNode } from "./pack.ts";

/** Gives the function that unpacks a node, with all below it, once. */
export function unpacker(nodes: readonly PackedNode[]): (index: number) => Schema {
  const unpacked = new Map<number, Schema>();
  const optional = (index: number | undefined): Schema | undefined => (index === undefined ? undefined : at(index));

  function at(index: number): Schema {
    const known = unpacked.get(index);
    if (known) return known;
    const packed = nodes[index];
    if (!packed) throw new Error("the schema pack is damaged: compile it again with `postern schemas`");

    const { zeroes = [], nulls = [] } = packed;
    const properties = packed.properties && new Map<string, Schema>();
    const alwaysWritten: [string, Json][] | undefined = zeroes.length + nulls.length > 0 ? [] : undefined;
    const node = schemaNode(packed.type, {
      ...packed,
      properties,
      alwaysWritten,
      values: optional(packed.values),
      items: optional(packed.items),
      whenObject: optional(packed.whenObject),
    });
    // Every cycle passes through a struct's fields, so these come after the node is known.
    unpacked.set(index, node);
    for (const name of nulls) alwaysWritten?.push([name, null]);
    for (const [name, field] of Object.entries(packed.properties ?? {})) {
      properties?.set(name, at(field));
      if (zeroes.includes(name)) alwaysWritten?.push([name, zeroOf(at(field))]);
    }
    return node;
  }

  return at;
}

/** The JSON of a Go value that nothing was read into. */
export function zeroOf(schema: Schema): Json {
  switch (schema.type) {
    case "object":
      return schema.properties ? Object.fromEntries(schema.alwaysWritten ?? []) : null;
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
