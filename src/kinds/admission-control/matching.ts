import type { MatchResources, NamedRuleWithOperations } from "../../../schemas/types/admissionregistration-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { pathSegmentFault } from "../../kube/names.ts";
import { checkLabelSelector } from "../checks/labels.ts";
import { checkDistinct } from "../checks/repeats.ts";
import { checkEnum, checkName, checkWildcardList } from "../checks/values.ts";

/** The published type lacks these two fields. */
export type Rule = NamedRuleWithOperations & { resources?: string[]; scope?: string };

export const FAILURE_POLICIES: readonly string[] = ["Fail", "Ignore"];
export const MATCH_POLICIES: readonly string[] = ["Equivalent", "Exact"];
export const REINVOCATION_POLICIES: readonly string[] = ["IfNeeded", "Never"];

const OPERATIONS = ["*", "CONNECT", "CREATE", "DELETE", "UPDATE"];

export function checkMatchResources(match: MatchResources, errors: FieldErrors): void {
  checkEnum("matchPolicy", match.matchPolicy, MATCH_POLICIES, errors);
  errors.at("namespaceSelector", match.namespaceSelector, checkLabelSelector);
  errors.at("objectSelector", match.objectSelector, checkLabelSelector);
  errors.each("resourceRules", match.resourceRules, checkNamedRule);
  errors.each("excludeResourceRules", match.excludeResourceRules, checkNamedRule);
}

function checkNamedRule(rule: Rule, errors: FieldErrors): void {
  errors.each("resourceNames", rule.resourceNames, (name) => checkName("", name, pathSegmentFault, errors));
  checkDistinct("resourceNames", rule.resourceNames, "", String, errors);
  checkRule(rule, errors);
}

export function checkRule(rule: Rule, errors: FieldErrors): void {
  for (const field of ["operations", "apiGroups", "apiVersions"] as const) {
    checkWildcardList(field, rule[field], errors);
  }
  errors.each("operations", rule.operations, (operation) => checkEnum("", operation, OPERATIONS, errors));
  errors.each("apiVersions", rule.apiVersions, (version) => version || errors.required(""));
  errors.at("resources", rule.resources ?? [], checkResources);
  checkEnum("scope", rule.scope, ["*", "Cluster", "Namespaced"], errors);
}

function checkResources(resources: string[], errors: FieldErrors): void {
  if (resources.length === 0) errors.required("", "expected at least one resource");
  const earlier = new Set<string>();
  errors.each("", resources, (name) => {
    if (!name) errors.required("");
    const slash = name.indexOf("/");
    const wildcards = slash < 0 ? [] : [`${name.slice(0, slash)}/*`, `*${name.slice(slash)}`];
    const covering = wildcards.find((wildcard) => earlier.has(wildcard));
    if (covering) errors.invalid("", name, `"${covering}" already covers it`);
    earlier.add(name);
  });

  // Of the resources without a subresource, the server looks at only the last.
  const last = resources.findLast((name) => name && !name.includes("/"));
  if (earlier.has("*/*") && resources.length > 1) errors.invalid("", undefined, '"*/*" must stand alone');
  else if (earlier.has("*") && last !== "*") errors.invalid("", last, '"*" already covers it');
}
