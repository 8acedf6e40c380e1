import type { AggregationRule, PolicyRule } from "../../../schemas/types/rbac-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { pathSegmentFault } from "../../kube/names.ts";
import type { Kinds } from "../../kube/objects.ts";
import { labelSelectorCheck } from "../checks/labels.ts";
import { defineKind } from "../define-kind.ts";

export const role = defineKind<Kinds["rbac.authorization.k8s.io/v1/Role"]>({
  name: rbacNameFault,
  checksNameOnUpdate: true,

  check({ rules }, errors) {
    errors.each("rules", rules, (rule) => {
      checkRule(rule, errors);
      if (rule.nonResourceURLs) errors.invalid("nonResourceURLs", undefined, "only a ClusterRole can grant URLs");
    });
  },
});

export const clusterRole = defineKind<Kinds["rbac.authorization.k8s.io/v1/ClusterRole"]>({
  name: rbacNameFault,
  checksNameOnUpdate: true,

  check({ rules, aggregationRule }, errors, { old }) {
    errors.each("rules", rules, checkRule);
    errors.at("aggregationRule", aggregationRule, (rule) => checkAggregation(rule, old?.aggregationRule, errors));
  },
});

/** These kinds hold a `generateName` to the rule of a whole name. */
export function rbacNameFault(name: string): string | undefined {
  return pathSegmentFault(name);
}

function checkRule(rule: PolicyRule, errors: FieldErrors): void {
  const { verbs, apiGroups, resources, resourceNames, nonResourceURLs } = rule;
  if (!verbs?.length) errors.required("verbs", 'expected at least one verb, such as "get"');
  if (!nonResourceURLs) {
    if (!apiGroups) errors.required("apiGroups", 'expected at least one group: the core group is ""');
    if (!resources) errors.required("resources", 'expected at least one resource, such as "pods"');
  } else if (apiGroups ?? resources ?? resourceNames) {
    errors.invalid("nonResourceURLs", undefined, "URLs need a rule of their own, without groups or resources");
  }
}

function checkAggregation(rule: AggregationRule, old: AggregationRule | undefined, errors: FieldErrors): void {
  if (!rule.clusterRoleSelectors) errors.required("clusterRoleSelectors", "expected at least one selector");
  const checkSelector = labelSelectorCheck(old?.clusterRoleSelectors ?? []);
  errors.each("clusterRoleSelectors", rule.clusterRoleSelectors, (selector) => {
    const faults = errors.causes.length;
    checkSelector(selector, errors);
    if (errors.causes.length > faults) errors.invalid("", undefined, "the selector cannot be used");
  });
}
