import { isObject, type Json } from "../kube/json.ts";
import { JSON_TYPES } from "./node.ts";

interface ShapeFault {
  /** Below the schema, as in `.properties.spec.type`. */
  readonly path: string;
  readonly problem: string;
}

const BOUND = /^(?:m(?:in|ax)(?:imum|Length|Items|Properties)|multipleOf)$/;

const fault = (problem: string): ShapeFault => ({ path: "", problem });
const isNumber = (value: Json): boolean => typeof value === "number" || typeof value === "bigint";
const isString = (value: Json): boolean => typeof value === "string";
const isNames = (value: Json): boolean => Array.isArray(value) && value.every(isString);
const isRules = (value: Json): boolean =>
  Array.isArray(value) && value.every((entry) => isObject(entry) && typeof entry.rule === "string");

/** The first keyword of a schema whose value has a shape that no walk could follow. */
export function shapeFault(node: unknown): ShapeFault | undefined {
  if (!isObject(node)) return fault("expected a schema");
  for (const keyword in node) {
    const value = node[keyword];
    const found = value === null || value === undefined ? undefined : keywordFault(keyword, value);
    if (found) return { ...found, path: `.${keyword}${found.path}` };
  }
  return undefined;
}

function keywordFault(keyword: string, value: Json): ShapeFault | undefined {
  switch (keyword) {
    case "type":
      return value === "" || JSON_TYPES.includes(value as "object")
        ? undefined
        : fault(`expected one of ${JSON_TYPES.join(", ")}`);
    case "$ref":
      return fault("a CRD cannot refer to other schemas, so write this one in place");
    case "additionalProperties":
      return typeof value === "boolean" ? undefined : shapeFault(value);
    case "items":
    case "not":
      return shapeFault(value);
    case "properties":
      return isObject(value) ? firstFault(value) : fault("expected a map of schemas");
    case "allOf":
    case "anyOf":
    case "oneOf":
      return Array.isArray(value) ? firstFault(value) : fault("expected a list of schemas");
    case "enum":
      return Array.isArray(value) ? undefined : fault("expected a list");
    case "required":
    case "x-kubernetes-list-map-keys":
      return isNames(value) ? undefined : fault("expected a list of names");
    case "x-kubernetes-validations":
      return isRules(value) ? undefined : fault("expected a list of entries that each have a rule");
    case "pattern":
    case "format":
      return isString(value) ? undefined : fault("expected a string");
    default:
      return BOUND.test(keyword) && !isNumber(value) ? fault("expected a number") : undefined;
  }
}

function firstFault(schemas: object): ShapeFault | undefined {
  const isList = Array.isArray(schemas);
  for (const key in schemas) {
    const found = shapeFault(schemas[key as keyof object]);
    if (found) return { ...found, path: isList ? `[${key}]${found.path}` : `.${key}${found.path}` };
  }
  return undefined;
}
