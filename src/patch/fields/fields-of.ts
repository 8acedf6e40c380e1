import { isObject, type Json, type JsonObject } from "../../kube/json.ts";
import { fieldOf, type Schema } from "../../schema/node.ts";
import { isKeyed, isWhole, OPEN } from "../structure.ts";
import { type FieldSet, isLeaf, isMember, LEAF, NodeBuilder, rebuild } from "./field-set.ts";
import { fieldStep, isDeclared, itemsByStep, schemaAt } from "./steps.ts";

/** The fields that applying `object` claims: its values, items and keys, but not the structs that lead to them. */
export function fieldsOf(schema: Schema, object: JsonObject): FieldSet {
  return ofObject(schema, object, false);
}

function ofObject(schema: Schema, object: JsonObject, isClaimed: boolean): FieldSet {
  const fields = new NodeBuilder(isClaimed);
  for (const name in object) {
    const value = object[name];
    if (value !== undefined)
      fields.add(fieldStep(name), ofValue(fieldOf(schema, name) ?? OPEN, value, !isDeclared(schema, name)));
  }
  return fields.build();
}

function ofValue(schema: Schema, value: Json, isClaimed: boolean): FieldSet {
  if (isObject(value))
    return isWhole(schema) || Object.keys(value).length === 0 ? LEAF : ofObject(schema, value, isClaimed);
  if (!Array.isArray(value) || !isKeyed(schema)) return LEAF;
  const items = new NodeBuilder(isClaimed);
  for (const [step, group] of itemsByStep(schema, value)) {
    items.add(step, group.length > 1 ? LEAF : ofValue(schema.items ?? OPEN, group[0] as Json, true));
  }
  return items.build();
}

/** Adds the declared fields that lead to members, so that a struct goes when the last of its fields does. */
export function withStructs(schema: Schema, fields: FieldSet, isStruct = false): FieldSet {
  if (!fields) return undefined;
  return rebuild(fields, isStruct || isMember(fields), (child, step) =>
    withStructs(schemaAt(schema, step), child, step.startsWith("f:") && isDeclared(schema, step.slice(2))),
  );
}

/** Where a CRD has since made a map or a list atomic, the owner of any part owns the whole. */
export function fitToSchema(schema: Schema, fields: FieldSet): FieldSet {
  if (!fields || isLeaf(fields) || !schema.source) return fields;
  if (schema.type === "array" ? !isKeyed(schema) : schema.isAtomic) return LEAF;
  return rebuild(fields, isMember(fields), (child, step) => fitToSchema(schemaAt(schema, step), child));
}
