// CEL for a webhook's matchConditions: what its rules and selectors cannot say.
import type { Requirement } from "../../kube/selector.ts";
import type { ResourceRule } from "../../pipeline/plugin.ts";
import { OTHER_VALUE, type Requirements } from "./requirements.ts";

const IS_NAMESPACES = "request.resource.group == '' && request.resource.resource == 'namespaces'";

/** Whether a namespaceSelector applies to the request. For any other, it always matches. */
export const HAS_NAMESPACE = `(has(request.namespace) || ${IS_NAMESPACES})`;

export function allOf(tests: readonly string[]): string {
  return tests.filter((test) => test !== "true").join(" && ") || "true";
}

export function anyOf(tests: readonly string[]): string {
  const distinct = [...new Set(tests)];
  if (distinct.includes("true")) return "true";
  return distinct.length === 1 ? (distinct[0] as string) : `(${distinct.join(" || ")})`;
}

/** Under any version. */
export function ruleTest({ apiGroups, operations, resources, scope }: ResourceRule): string {
  const paths = resources.map((path) => {
    const [main = "", sub = ""] = path.split("/");
    return allOf([among("request.resource.resource", [main]), among("request.?subResource.orValue('')", [sub])]);
  });
  const isNamespaced = `(has(request.namespace) && !(${IS_NAMESPACES}))`;
  return allOf([
    among("request.operation", operations),
    among("request.resource.group", apiGroups),
    anyOf(paths),
    { Namespaced: isNamespaced, Cluster: `!${isNamespaced}`, "*": "true" }[scope ?? "*"],
  ]);
}

/** The version that the client asked for, or the one that the object was converted to for this webhook. */
export function versionTest({ apiVersions }: ResourceRule): string {
  return anyOf([among("request.resource.version", apiVersions), among("request.kind.version", apiVersions)]);
}

/** As an objectSelector: the new object or the old one must meet them all. */
export function objectTest(requirements: Requirements): string {
  if (requirements.length === 0) return "true";
  return `[object, oldObject].exists(o, o != null && has(o.metadata) && ${allOf(requirements.map(labelTest))})`;
}

function labelTest({ key, operator, values = [] }: Requirement): string {
  const label = `o.metadata.?labels[?${quoted(key)}]`;
  const isIn = `${label}.orValue(${quoted(OTHER_VALUE)}) in [${values.map(quoted).join(", ")}]`;
  const test = operator.endsWith("In") ? isIn : `${label}.hasValue()`;
  return operator === "In" || operator === "Exists" ? test : `!(${test})`;
}

function among(field: string, names: readonly string[]): string {
  if (names.includes("*")) return "true";
  return names.length === 1 ? `${field} == ${names.map(quoted)}` : `${field} in [${names.map(quoted).join(", ")}]`;
}

function quoted(text: string): string {
  return `'${JSON.stringify(text).slice(1, -1).replaceAll("'", "\\'")}'`;
}
