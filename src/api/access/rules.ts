import type { PolicyRule } from "../../../schemas/types/rbac-v1.ts";
import type { DeepReadonly } from "../../kube/json.ts";

export type Rule = DeepReadonly<PolicyRule>;

/** Whether one rule allows all that another does. A request is a rule with one entry in each list. */
export function covers(held: Rule, wanted: Rule): boolean {
  const { verbs = [], apiGroups = [], resources = [], resourceNames = [], nonResourceURLs = [] } = wanted;
  return (
    verbs.every((verb) => lists(held.verbs, verb)) &&
    apiGroups.every((group) => lists(held.apiGroups, group)) &&
    resources.every((resource) => listsResource(held.resources, resource)) &&
    nonResourceURLs.every((path) => listsPath(held.nonResourceURLs, path)) &&
    listsNames(held.resourceNames, resourceNames)
  );
}

/** The single permissions in `wanted` that none of `held` gives. Several rules may cover one between them. */
export function* uncovered(held: readonly Rule[], wanted: readonly Rule[]): Generator<Rule> {
  const isHeld = (rule: Rule): boolean => held.some((each) => covers(each, rule));
  for (const rule of wanted) {
    if (isHeld(rule)) continue;
    for (const permission of permissionsIn(rule)) if (!isHeld(permission)) yield permission;
  }
}

function* permissionsIn(rule: Rule): Generator<Rule> {
  const { apiGroups = [], resources = [], resourceNames, nonResourceURLs = [] } = rule;
  const names = resourceNames?.map((name) => [name]) ?? [[]];
  for (const verb of rule.verbs ?? []) {
    for (const path of nonResourceURLs) yield { verbs: [verb], nonResourceURLs: [path] };
    for (const group of apiGroups) {
      for (const resource of resources) {
        for (const name of names)
          yield { verbs: [verb], apiGroups: [group], resources: [resource], resourceNames: name };
      }
    }
  }
}

function lists(entries: readonly string[] = [], value: string): boolean {
  return entries.includes(value) || entries.includes("*");
}

/** A star can stand for the resource before a subresource, but not for the subresource. */
function listsResource(entries: readonly string[] = [], resource: string): boolean {
  const slash = resource.indexOf("/");
  return lists(entries, resource) || (slash >= 0 && entries.includes(`*${resource.slice(slash)}`));
}

function listsPath(entries: readonly string[] = [], path: string): boolean {
  return entries.some((entry) => entry === path || (entry.endsWith("*") && path.startsWith(entry.slice(0, -1))));
}

/** No names means every name. */
function listsNames(entries: readonly string[] = [], names: readonly string[]): boolean {
  return entries.length === 0 || (names.length > 0 && names.every((name) => entries.includes(name)));
}
