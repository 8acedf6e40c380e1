import type {
  CustomResourceDefinitionSpec,
  CustomResourceDefinitionStatus,
} from "../../../schemas/types/apiextensions-v1.ts";
import { isObject } from "../../kube/json.ts";
import type { ObjectHeader } from "../../kube/objects.ts";
import type { OpenApiSchema } from "../../schema/node.ts";

export type Version = CustomResourceDefinitionSpec["versions"][number] & { selectableFields?: { jsonPath: string }[] };

export interface Crd extends ObjectHeader {
  spec: Omit<CustomResourceDefinitionSpec, "versions"> & { versions: Version[] | null };
  status: CustomResourceDefinitionStatus;
}

/** A decoded node of a schema. Unlike a loaded CRD's, it may use any keyword of JSON Schema. */
export type Node = OpenApiSchema & { readonly [keyword: string]: unknown };

export type Child = readonly [step: string, node: Node];

/** The nodes that describe the parts of a value. */
export function partsOf({ properties, additionalProperties, items }: Node): Child[] {
  const fields = Object.entries(properties ?? {}).map(([name, field]) => [`properties[${name}]`, field] as const);
  return schemasAmong([...fields, ["additionalProperties", additionalProperties], ["items", items]]);
}

/** The CEL rules at and below a node. */
export function rulesIn(node: Node): object[] {
  return [...(node["x-kubernetes-validations"] ?? []), ...partsOf(node).flatMap(([, part]) => rulesIn(part))];
}

/** The nodes that further constrain the value itself. */
export function branchesOf(node: Node): Child[] {
  const branches = (["allOf", "anyOf", "oneOf"] as const).flatMap((junctor) =>
    (node[junctor] ?? []).map((branch, index) => [`${junctor}[${index}]`, branch] as const),
  );
  return schemasAmong([...branches, ["not", node.not]]);
}

/** The nodes under keywords that a CRD cannot use. The server reports their faults all the same. */
export function unsupportedPartsOf(node: Node): Child[] {
  const under = (keyword: string): (readonly [string, unknown])[] =>
    Object.entries(node[keyword] ?? {}).map(([key, child]) => [`${keyword}[${key}]`, child]);
  return schemasAmong([
    ...under("definitions"),
    ...under("dependencies"),
    ...(Array.isArray(node.items) ? under("items") : []),
  ]);
}

function schemasAmong(children: (readonly [string, unknown])[]): Child[] {
  return children.filter((child): child is Child => isObject(child[1]));
}
