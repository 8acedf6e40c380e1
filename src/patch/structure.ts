import { type Schema, schemaNode } from "../schema/node.ts";

/** Content that a schema leaves open: maps merge, and lists are replaced. */
export const OPEN: Schema = /* @__PURE__ */ schemaNode("any", { preservesUnknown: true });

/** Whether the items of a list are merged and owned one by one. */
export function isKeyed({ listType }: Schema): boolean {
  return listType === "map" || listType === "set";
}

/** Whether an object is replaced and owned as a whole. The raw JSON in a built-in kind is. */
export function isWhole(schema: Schema): boolean {
  return schema.isAtomic || (schema.type === "any" && !schema.source && !schema.preservesUnknown);
}
