export const TEXT = { type: "string" };
export const INTEGER = { type: "integer" };
export const ANYTHING = { "x-kubernetes-preserve-unknown-fields": true };
export const OPEN = { type: "object", ...ANYTHING };

export const struct = (properties, more = {}) => ({ type: "object", properties, ...more });
export const mapOf = (additionalProperties, more = {}) => ({ type: "object", additionalProperties, ...more });
export const listOf = (items, more = {}) => ({ type: "array", items, ...more });
export const setOf = (items) => listOf(items, { "x-kubernetes-list-type": "set" });
export const keyedBy = (keys, items) =>
  listOf(items, { "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": keys });

export function versionOf(name: string, openAPIV3Schema, more = {}) {
  return { name, served: true, storage: name === "v1", schema: { openAPIV3Schema }, ...more };
}

/** A CRD for Widgets, whose one version has this schema and whatever is in `version`. */
export function definitionOf(schema, version = {}, group = "example.com"): any {
  const names = { kind: "Widget", plural: "widgets" };
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `widgets.${group}` },
    spec: { group, scope: "Namespaced", names, versions: [versionOf("v1", schema, version)] },
  };
}

export function widget(content = {}, apiVersion = "example.com/v1"): any {
  return { apiVersion, kind: "Widget", metadata: { name: "one" }, ...content };
}
