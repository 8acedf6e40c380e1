import type { FieldErrors } from "../../kube/field-errors.ts";
import { getKey } from "../../kube/json.ts";
import { JSON_TYPES } from "../../schema/node.ts";
import { checkEnum } from "../checks/values.ts";
import { branchesOf, type Node, partsOf, unsupportedPartsOf } from "./types.ts";

const UNSUPPORTED = ["id", "additionalItems", "patternProperties", "definitions", "dependencies", "$ref"];
const HEADER_STEPS = ["properties[apiVersion]", "properties[kind]", "properties[metadata]"];
const LIST_TYPE = "x-kubernetes-list-type";
const MAP_KEYS = "x-kubernetes-list-map-keys";
const MAP_TYPE = "x-kubernetes-map-type";
const EMBEDDED = "x-kubernetes-embedded-resource";
const PRESERVES = "x-kubernetes-preserve-unknown-fields";

/** Whether a schema goes so far beyond what a CRD may say that the server does not look at its structure. */
export function hasUnsupportedKeyword(node: Node): boolean {
  if (node[PRESERVES] === false || node.$schema || Array.isArray(node.items)) return true;
  if (UNSUPPORTED.some((keyword) => node[keyword] !== undefined)) return true;
  return [...partsOf(node), ...branchesOf(node)].some(([, child]) => hasUnsupportedKeyword(child));
}

/** Checks that each keyword of a schema is supported, and agrees with those beside it. */
export function checkKeywords(root: Node, errors: FieldErrors): void {
  const visit = (node: Node, isInHeader: boolean, takesDefault: boolean): void => {
    checkSupported(node, errors);
    checkMergeTypes(node, errors);
    if (node.default !== undefined && !takesDefault) {
      errors.forbidden("default", "this part of metadata takes no default");
    }
    if (node[EMBEDDED] && isInHeader) errors.forbidden(EMBEDDED, "metadata cannot embed a resource");
    for (const [step, child] of [...partsOf(node), ...branchesOf(node), ...unsupportedPartsOf(node)]) {
      const isHeader = (node === root || node[EMBEDDED] === true) && HEADER_STEPS.includes(step);
      const losesDefault = isInHeader ? step === "additionalProperties" : isHeader && node === root;
      errors.at(step, child, () => visit(child, isInHeader || isHeader, takesDefault && !losesDefault));
    }
  };
  visit(root, false, true);
}

function checkSupported(node: Node, errors: FieldErrors): void {
  checkEnum("type", node.type, JSON_TYPES, errors);
  if (node.type === "null") errors.forbidden("type", "use nullable: true");
  for (const keyword of UNSUPPORTED) {
    if (node[keyword] !== undefined) errors.forbidden(keyword, "a CRD cannot use this");
  }
  if (Array.isArray(node.items)) errors.forbidden("items", "expected one schema, not a list");
  if (node.uniqueItems) errors.forbidden("uniqueItems", `use ${LIST_TYPE}: set`);
  if (node.properties && node.additionalProperties !== undefined && node.additionalProperties !== true) {
    errors.forbidden("additionalProperties", "an object has either properties or additionalProperties");
  }
  if (node[PRESERVES] === false) errors.invalid(PRESERVES, false, "expected true: to prune, leave it out");
}

function checkMergeTypes(node: Node, errors: FieldErrors): void {
  const expect = (field: string, wanted: string, cause: string): void => {
    if (node[field] === undefined) errors.required(field, `${cause} needs "${wanted}"`);
    else if (node[field] !== wanted) errors.invalid(field, node[field], `${cause} needs "${wanted}"`);
  };
  const listType = node[LIST_TYPE];
  if (node[MAP_TYPE] !== undefined) expect("type", "object", MAP_TYPE);
  if (listType !== undefined) expect("type", "array", LIST_TYPE);
  if (node[MAP_KEYS]) expect(LIST_TYPE, "map", MAP_KEYS);
  checkEnum(MAP_TYPE, node[MAP_TYPE], ["atomic", "granular"], errors);
  checkEnum(LIST_TYPE, listType, ["atomic", "set", "map"], errors);
  if (listType !== "set" && listType !== "map") return;

  const { items } = node;
  if (items?.nullable) errors.forbidden("items.nullable", `the items of a ${listType} cannot be null`);
  if (listType === "map") checkMapList(node, errors);
  else if (node.type === "array" && items?.type === "array" && (items[LIST_TYPE] ?? "atomic") !== "atomic") {
    errors.invalid(`items.${LIST_TYPE}`, items[LIST_TYPE], 'the items of a set must be "atomic"');
  } else if (node.type === "array" && items?.type === "object" && items[MAP_TYPE] !== "atomic") {
    errors.invalid(`items.${MAP_TYPE}`, items[MAP_TYPE], 'the items of a set must be "atomic"');
  }
}

function checkMapList({ items, [MAP_KEYS]: keys = [] }: Node, errors: FieldErrors): void {
  if (keys.length === 0) errors.required(MAP_KEYS, "name the fields that tell the items apart");
  if (!items) errors.required("items", "a list needs a schema for its items");
  else if (Array.isArray(items)) errors.invalid("items", undefined, "expected one schema, not a list");
  else if (items.type !== "object") {
    errors.invalid("items.type", items.type, 'the items of a map must be of type "object"');
  } else if (new Set(keys).size < keys.length || keys.some((name) => !getKey(items.properties, name))) {
    errors.invalid(MAP_KEYS, undefined, "expected distinct names from the items' properties");
  }
  for (const name of keys) {
    errors.at(`items.properties[${name}]`, getKey(items?.properties, name), (key) => {
      if (key.type === "array" || key.type === "object") errors.invalid("type", key.type, "a key must be a scalar");
      if (key.nullable) errors.forbidden("nullable", "a key cannot be null");
      if (key.default === undefined && !items?.required?.includes(name)) {
        errors.required("default", "a key must be required, or have a default");
      }
    });
  }
}
