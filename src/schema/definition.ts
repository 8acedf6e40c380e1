import { isObject, nestsTooDeep } from "../kube/json.ts";
import { ResourceError } from "../kube/resource-error.ts";
import type { OpenApiSchema } from "./node.ts";
import { shapeFault } from "./schema-shape.ts";

/** What admission needs of a CustomResourceDefinition. */
export interface Definition {
  readonly spec: {
    readonly group: string;
    readonly scope: string;
    readonly names: {
      readonly kind: string;
      readonly plural: string;
      readonly singular?: string;
      readonly listKind?: string;
      readonly shortNames?: readonly string[];
      readonly categories?: readonly string[];
    };
    readonly versions: readonly DefinitionVersion[];
    readonly conversion?: { readonly strategy?: string };
  };
}

export interface DefinitionVersion {
  readonly name: string;
  readonly served?: boolean;
  readonly storage?: boolean;
  readonly deprecated?: boolean;
  readonly deprecationWarning?: string;
  readonly schema: { readonly openAPIV3Schema: OpenApiSchema };
  readonly subresources?: { readonly status?: object; readonly scale?: ScalePaths };
  readonly selectableFields?: readonly { readonly jsonPath: string }[];
  readonly additionalPrinterColumns?: readonly PrinterColumn[];
}

export interface PrinterColumn {
  readonly name: string;
  readonly type: string;
  readonly jsonPath: string;
  readonly format?: string;
  readonly priority?: number;
  readonly description?: string;
}

export interface ScalePaths {
  readonly specReplicasPath: string;
  readonly statusReplicasPath: string;
  readonly labelSelectorPath?: string;
}

/** Throws unless a CRD says which kinds it defines, and how. Its schemas are converted only when a kind is used. */
export function assertDefinition(crd: object): asserts crd is Definition {
  const refuse = (field: string, problem: string): ResourceError => new ResourceError(crd, field, problem);
  const isName = (value: unknown): boolean => typeof value === "string" && value !== "";
  if (dig(crd, "apiVersion") === "apiextensions.k8s.io/v1beta1") {
    throw refuse("apiVersion", "Kubernetes 1.22 removed v1beta1: convert the CRD to apiextensions.k8s.io/v1");
  }
  for (const path of ["spec.group", "spec.names.kind", "spec.names.plural"]) {
    if (!isName(dig(crd, ...path.split(".")))) throw refuse(path, "expected a name");
  }
  const scope = dig(crd, "spec", "scope");
  if (scope !== "Namespaced" && scope !== "Cluster") throw refuse("spec.scope", 'expected "Namespaced" or "Cluster"');
  const versions = dig(crd, "spec", "versions");
  if (!Array.isArray(versions) || versions.length === 0) throw refuse("spec.versions", "expected a list of versions");

  for (const [index, version] of versions.entries()) {
    const at = `spec.versions[${index}]`;
    if (!isName(dig(version, "name"))) throw refuse(`${at}.name`, "expected a name");
    for (const name of ["specReplicasPath", "statusReplicasPath", "labelSelectorPath"]) {
      const path = dig(version, "subresources", "scale", name) ?? "";
      if (typeof path !== "string") throw refuse(`${at}.subresources.scale.${name}`, "expected a path");
    }
    const schema = dig(version, "schema", "openAPIV3Schema");
    const fault = nestsTooDeep(schema) ? { path: "", problem: "nests too deeply" } : shapeFault(schema);
    if (fault) throw refuse(`${at}.schema.openAPIV3Schema${fault.path}`, fault.problem);
  }
}

function dig(value: unknown, ...path: string[]): unknown {
  return path.reduce((parent, key) => (isObject(parent) ? parent[key] : undefined), value);
}
