import type { FieldErrors } from "../kube/field-errors.ts";
import { getKey, isObject, type Json } from "../kube/json.ts";
import type { Schema } from "./node.ts";

export type Check = (value: Json, errors: FieldErrors) => void;

/**
 * Compiles a walk that runs the check which `checkOf` gives for a node on each value of that node, and enters only the
 * fields that lead to one. There is no walk if no node has a check.
 */
export function selectiveWalk(schema: Schema, checkOf: (schema: Schema) => Check | undefined): Check | undefined {
  const own = checkOf(schema);
  const items = schema.items && selectiveWalk(schema.items, checkOf);
  const values = schema.values && selectiveWalk(schema.values, checkOf);
  const fields = [...(schema.properties ?? [])].flatMap(([name, field]) => {
    const walk = selectiveWalk(field, checkOf);
    return walk ? [{ name, walk }] : [];
  });
  if (!items && !values && fields.length === 0) return own;

  return (value, errors) => {
    own?.(value, errors);
    if (Array.isArray(value) && items) errors.each("", value, items);
    if (!isObject(value)) return;
    for (const { name, walk } of fields) errors.at(name, getKey(value, name), walk);
    if (values) for (const key in value) errors.at(`[${key}]`, value[key], values);
  };
}
