import type { PathStep } from "../../../kube/field-errors.ts";
import { isObject, type Json } from "../../../kube/json.ts";
import { itemKey, keyField } from "../../../schema/list-keys.ts";
import { fieldOf, type Schema } from "../../../schema/node.ts";

/** The first item of a set or map list that lacks a key or repeats an earlier one's, as a second `env` of one name does. */
export function findBadKey(schema: Schema | undefined, value: Json | undefined): PathStep[] | undefined {
  if (!schema) return undefined;
  if (isObject(value)) {
    for (const name in value) {
      const found = typeof value[name] === "object" && findBadKey(fieldOf(schema, name), value[name]);
      if (found) return [name, ...found];
    }
  } else if (Array.isArray(value)) {
    const keys = value.length > 1 && (schema.listType === "map" || schema.listType === "set") && new Set();
    for (const [index, item] of value.entries()) {
      const isKeyless =
        schema.listType === "map" && schema.listMapKeys?.every((key) => keyField(schema, item, key) === undefined);
      if (isKeyless) return [index];
      if (keys && keys.add(itemKey(schema, item)).size === index) return [index];
      const found = findBadKey(schema.items, item);
      if (found) return [index, ...found];
    }
  }
  return undefined;
}
