import { isObject, type Json, nestsTooDeep } from "../kube/json.ts";
import { JSON_TYPES, type OpenApiSchema } from "./node.ts";

/** What admission needs of a CustomResourceDefinition. */
export interface Definition {
  readonly spec: {
    readonly group: string;
    readonly scope: string;
    readonly names: { readonly kind: string; readonly plural: string };
    readonly versions: readonly DefinitionVersion[];
  };
}

export interface DefinitionVersion {
  readonly name: string;
  readonly served?: boolean;
  readonly deprecated?: boolean;
  readonly deprecationWarning?: string;
  readonly schema: { readonly openAPIV3Schema: OpenApiSchema };
  readonly subresources?: { readonly status?: object; readonly scale?: ScalePaths };
}

export interface ScalePaths {
  readonly specReplicasPath: string;
  readonly statusReplicasPath: string;
  readonly labelSelectorPath?: string;
}

/** Throws unless a CRD says which kinds it defines, and how. Its schemas are converted only when a kind is used. */
export function assertDefinition(crd: unknown): asserts crd is Definition {
  const fault = definitionFault(crd);
  if (fault === undefined) return;
  const name = dig(crd, "metadata", "name");
  throw new Error(`CustomResourceDefinition${typeof name === "string" ? ` ${JSON.stringify(name)}` : ""}: ${fault}`);
}

function definitionFault(crd: unknown): string | undefined {
  if (dig(crd, "apiVersion") === "apiextensions.k8s.io/v1beta1") {
    return "apiVersion: Kubernetes 1.22 removed v1beta1, so convert it to apiextensions.k8s.io/v1";
  }
  const isName = (value: unknown): boolean => typeof value === "string" && value !== "";
  for (const path of ["spec.group", "spec.names.kind", "spec.names.plural"]) {
    if (!isName(dig(crd, ...path.split(".")))) return `${path}: expected a name`;
  }
  const scope = dig(crd, "spec", "scope");
  if (scope !== "Namespaced" && scope !== "Cluster") return 'spec.scope: expected "Namespaced" or "Cluster"';
  const versions = dig(crd, "spec", "versions");
  if (!Array.isArray(versions) || versions.length === 0) return "spec.versions: expected a list of versions";
  for (const [index, version] of versions.entries()) {
    if (!isName(dig(version, "name"))) return `spec.versions[${index}].name: expected a name`;
    const schema = dig(version, "schema", "openAPIV3Schema");
    const fault = nestsTooDeep(schema) ? ": nests too deeply" : shapeFault(schema);
    if (fault) return `spec.versions[${index}].schema.openAPIV3Schema${fault}`;
  }
  return undefined;
}

const isNumber = (value: Json): boolean => typeof value === "number" || typeof value === "bigint";
const isString = (value: Json): boolean => typeof value === "string";
const isNames = (value: Json): boolean => Array.isArray(value) && value.every(isString);
const isRules = (value: Json): boolean =>
  Array.isArray(value) && value.every((entry) => isObject(entry) && typeof entry.rule === "string");

/** The first keyword whose value has a shape that no walk could follow, as `.path: fault`. */
function shapeFault(node: unknown): string | undefined {
  if (!isObject(node)) return ": expected a schema";
  for (const keyword in node) {
    const value = node[keyword];
    const fault = value === null || value === undefined ? undefined : keywordFault(keyword, value);
    if (fault) return `.${keyword}${fault}`;
  }
  return undefined;
}

function keywordFault(keyword: string, value: Json): string | undefined {
  switch (keyword) {
    case "type":
      return value === "" || JSON_TYPES.includes(value as "object") ? undefined : `: expected ${JSON_TYPES.join(", ")}`;
    case "$ref":
      return ": a CRD cannot refer to other schemas, so write this one in place";
    case "additionalProperties":
      return typeof value === "boolean" ? undefined : shapeFault(value);
    case "items":
    case "not":
      return shapeFault(value);
    case "properties":
      return isObject(value) ? firstFault(value) : ": expected a map of schemas";
    case "allOf":
    case "anyOf":
    case "oneOf":
      return Array.isArray(value) ? firstFault(value) : ": expected a list of schemas";
    case "enum":
      return Array.isArray(value) ? undefined : ": expected a list";
    case "required":
    case "x-kubernetes-list-map-keys":
      return isNames(value) ? undefined : ": expected a list of names";
    case "x-kubernetes-validations":
      return isRules(value) ? undefined : ": expected a list of entries that each have a rule";
    case "pattern":
    case "format":
      return isString(value) ? undefined : ": expected a string";
    default:
      return /^(?:min|max|multipleOf$)/.test(keyword) && !isNumber(value) ? ": expected a number" : undefined;
  }
}

function firstFault(schemas: object): string | undefined {
  for (const key in schemas) {
    const fault = shapeFault(schemas[key as keyof object]);
    if (fault) return `[${key}]${fault}`;
  }
  return undefined;
}

function dig(value: unknown, ...path: string[]): unknown {
  return path.reduce((parent, key) => (isObject(parent) ? parent[key] : undefined), value);
}
