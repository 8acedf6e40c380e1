import type { FieldErrors } from "../../kube/field-errors.ts";
import { equal, getKey } from "../../kube/json.ts";
import { compilePattern } from "../../kube/pattern/pattern.ts";
import { branchesOf, type Node, partsOf } from "./types.ts";

const INT_OR_STRING = [{ type: "integer" }, { type: "string" }];
const HEADER_TYPES = { apiVersion: "string", kind: "string", metadata: "object" };
const NOT_IN_BRANCHES = [
  ...["type", "additionalProperties", "default", "title", "description", "nullable"],
  ...["preserve-unknown-fields", "embedded-resource", "int-or-string"].map((end) => `x-kubernetes-${end}`),
  ...["list-map-keys", "list-type", "map-type", "validations"].map((end) => `x-kubernetes-${end}`),
];

/** A structural schema gives each value one type, outside any allOf, anyOf, oneOf and not. These only constrain it. */
export function checkStructure(root: Node, errors: FieldErrors): void {
  const visit = (node: Node): void => {
    checkType(node, node === root, errors);
    if (node === root || node["x-kubernetes-embedded-resource"]) checkResource(node, node === root, errors);
    checkConstraints(node, typePairOf(node), errors);
    for (const [step, part] of partsOf(node)) errors.at(step, part, visit);
  };
  visit(root);
  for (const [, branch] of branchesOf(root)) checkDeclared(root, branch, errors);
}

function checkType(node: Node, isRoot: boolean, errors: FieldErrors): void {
  const { type } = node;
  const isIntOrString = node["x-kubernetes-int-or-string"];
  const isOpen = node["x-kubernetes-preserve-unknown-fields"];
  const isEmbedded = node["x-kubernetes-embedded-resource"];
  if (!type && (isEmbedded || !(isIntOrString || isOpen))) errors.required("type", "every field needs a type");
  if (type && type !== "object" && (isRoot || isEmbedded)) errors.invalid("type", type, 'a resource is an "object"');
  if (type === "array" && !node.items) errors.required("items", "a list needs a schema for its items");
  for (const keyword of ["x-kubernetes-preserve-unknown-fields", "x-kubernetes-embedded-resource"]) {
    if (isIntOrString && node[keyword]) {
      errors.invalid(keyword, true, "cannot be combined with x-kubernetes-int-or-string");
    }
  }
  if (isEmbedded && !isOpen && !node.properties) {
    errors.required("properties", "an embedded resource needs properties or x-kubernetes-preserve-unknown-fields");
  }
}

function checkResource({ properties, additionalProperties }: Node, isRoot: boolean, errors: FieldErrors): void {
  if (additionalProperties !== undefined) errors.forbidden("additionalProperties", "a resource cannot be a map");
  for (const [name, type] of Object.entries(HEADER_TYPES)) {
    const field = properties?.[name];
    if (field && field.type !== type) errors.invalid(`properties[${name}].type`, field.type, `expected "${type}"`);
  }
  if (!isRoot || !properties?.metadata) return;
  const others = (object: object, ...allowed: string[]): boolean =>
    Object.keys(object).some((key) => !allowed.includes(key));
  const { metadata } = properties;
  if (
    others(metadata, "type", "default", "properties", "example", "externalDocs") ||
    others(metadata.properties ?? {}, "name", "generateName")
  ) {
    errors.forbidden(
      "properties[metadata]",
      "a CRD can constrain only name and generateName, and say nothing else of metadata",
    );
  }
}

/** The one place where branches may name types: `anyOf: [integer, string]`, alone or in a first allOf. */
function typePairOf({ anyOf, allOf }: Node): readonly unknown[] {
  return [anyOf, allOf?.[0]?.anyOf].flatMap((branches) => (equal(branches, INT_OR_STRING) ? branches : []));
}

function checkConstraints(node: Node, exempt: readonly unknown[], errors: FieldErrors): void {
  const compiled = node.pattern && compilePattern(node.pattern);
  if (compiled && typeof compiled === "string") {
    errors.invalid("pattern", node.pattern, `expected RE2 syntax: ${compiled}`);
  }
  for (const [step, branch] of branchesOf(node)) {
    if (!exempt.includes(branch)) errors.at(step, branch, () => checkBranch(branch, exempt, errors));
  }
}

function checkBranch(branch: Node, exempt: readonly unknown[], errors: FieldErrors): void {
  const problem = "cannot be set inside allOf, anyOf, oneOf or not: move it outside them";
  for (const keyword of NOT_IN_BRANCHES) {
    const isHarmless = keyword === "additionalProperties" && branch[keyword] === false;
    if (branch[keyword] !== undefined && !isHarmless) errors.forbidden(keyword, problem);
  }
  if (branch.properties?.metadata) errors.forbidden("properties[metadata]", problem);
  checkConstraints(branch, exempt, errors);
  for (const [step, part] of partsOf(branch)) {
    if (step !== "additionalProperties") errors.at(step, part, () => checkBranch(part, exempt, errors));
  }
}

/** What the root's branches constrain must be declared outside them too. The server asks this of no other node. */
function checkDeclared(node: Node | undefined, branch: Node, errors: FieldErrors): void {
  if (!node) {
    errors.required("", "is constrained inside allOf, anyOf, oneOf or not, so it must be declared here too");
    return;
  }
  for (const [, inner] of branchesOf(branch)) checkDeclared(node, inner, errors);
  errors.at("items", branch.items as Node | undefined, (items) =>
    checkDeclared(node.items as Node | undefined, items, errors),
  );
  for (const [name, field] of Object.entries(branch.properties ?? {})) {
    const declared = getKey(node.properties, name) as Node | undefined;
    errors.at(`properties[${name}]`, field as Node, (inner) => checkDeclared(declared, inner, errors));
  }
}
