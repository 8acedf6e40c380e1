import type { Cause, PathStep } from "../../kube/field-errors.ts";
import { fieldOf, type Schema } from "../node.ts";
import type { KindSchema } from "../schemas.ts";
import { dottedPath } from "./findings.ts";

/** Go reads no integer of a built-in kind from `1.0` or `1e3`. A custom resource takes both. */
export function fractionFaults({ custom, root }: KindSchema, fractions: readonly PathStep[][]): Cause[] {
  const integers = custom ? [] : fractions.filter((path) => isInteger(root, path));
  const message = "expected an integer, written without a point or an exponent";
  return integers.map((path) => ({ reason: "FieldValueTypeInvalid", field: dottedPath(path), message }));
}

export function describeDuplicate(path: string): string {
  return `duplicate field ${JSON.stringify(path)}`;
}

function isInteger(root: Schema, path: readonly PathStep[]): boolean {
  let schema: Schema | undefined = root;
  for (const step of path) schema = schema && (typeof step === "number" ? schema.items : fieldOf(schema, step));
  return schema?.type === "integer" || schema?.type === "int-or-string";
}
