import { getKey, isObject } from "../../kube/json.ts";
import type { KubeObject } from "../../kube/objects.ts";
import { refusal } from "../errors.ts";

export interface FieldRequirement {
  readonly field: string;
  readonly value: string;
  readonly isNegated: boolean;
}

/** The fields that a kind can be selected by, and how to read each as text. */
export type SelectableFields = { readonly [field: string]: (object: KubeObject) => string };

const TERM = /(?:[^\\,]|\\[\s\S]?)+/g;
const OPERATOR = /!=|==|=/;
const ESCAPED = /\\([\\,=])/g;

/** Reads a selector as a query writes it, such as `spec.nodeName=a,status.phase!=Failed`. */
export function parseFieldSelector(text: string): FieldRequirement[] {
  return (text.match(TERM) ?? []).map((term) => {
    const operator = OPERATOR.exec(term);
    if (!operator) throw refusal(400, `fieldSelector: expected = or != in ${JSON.stringify(term)}`);
    const value = term.slice(operator.index + operator[0].length);
    if (/[\\=]/.test(value.replace(ESCAPED, ""))) {
      throw refusal(400, `fieldSelector: in ${JSON.stringify(value)}, each \\ and = needs a \\ before it`);
    }
    return {
      field: term.slice(0, operator.index),
      value: value.replace(ESCAPED, "$1"),
      isNegated: operator[0] === "!=",
    };
  });
}

export function compileFieldSelector(text: string, fields: SelectableFields): (object: KubeObject) => boolean {
  const tests = parseFieldSelector(text).map(({ field, value, isNegated }) => {
    const read = getKey(fields, field);
    if (read) return (object: KubeObject) => (read(object) === value) !== isNegated;
    const known = Object.keys(fields).join(", ");
    throw refusal(400, `fieldSelector: cannot select by ${JSON.stringify(field)}: expected one of ${known}`);
  });
  return (object) => tests.every((test) => test(object));
}

/** Reads the field at a dotted path as text. `zero` stands for an absent one. */
export function textAt(path: string, zero = ""): (object: KubeObject) => string {
  const names = path.split(".");
  return (object) =>
    String(names.reduce<unknown>((value, name) => (isObject(value) ? getKey(value, name) : undefined), object) ?? zero);
}
