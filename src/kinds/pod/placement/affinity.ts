import type * as core from "../../../../schemas/types/core-v1.ts";
import type { LabelSelector } from "../../../../schemas/types/meta-v1.ts";
import type { FieldErrors } from "../../../kube/field-errors.ts";
import { dnsLabelFault, qualifiedNameFault } from "../../../kube/names.ts";
import { checkLabelSelector, checkLegacyLabelSelector, hasInvalidLabelValue } from "../../checks/labels.ts";
import { checkNodeSelector, checkNodeSelectorTerm, checkNodeSelectorValues } from "../../checks/node-selector.ts";
import { checkName, checkRange } from "../../checks/values.ts";
import type { PodScope } from "../scope.ts";
import { checkLabelKeys } from "./label-keys.ts";

export const REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";
export const PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution";

export function checkAffinity(errors: FieldErrors, scope: PodScope): void {
  const { affinity } = scope.spec;
  if (!affinity) return;
  const checkPodRules = (rules: core.PodAffinity): void => checkPodAffinity(rules, errors, scope);
  errors.at("affinity.nodeAffinity", affinity.nodeAffinity, (rules) => checkNodeAffinity(rules, errors, scope));
  errors.at("affinity.podAffinity", affinity.podAffinity, checkPodRules);
  errors.at("affinity.podAntiAffinity", affinity.podAntiAffinity, checkPodRules);
}

function checkNodeAffinity(rules: core.NodeAffinity, errors: FieldErrors, scope: PodScope): void {
  const required = rules[REQUIRED];
  errors.at(REQUIRED, required, checkNodeSelector);
  const hasInvalidValue =
    scope.server.gates.checksNodeAffinityValues && required?.nodeSelectorTerms?.some(hasInvalidLabelValue);
  if (hasInvalidValue && scope.enforces("node-affinity-values")) errors.at(REQUIRED, required, checkNodeSelectorValues);

  errors.each(PREFERRED, rules[PREFERRED], ({ weight, preference }) => {
    checkRange("weight", weight, 1, 100, errors);
    errors.at("preference", preference, checkNodeSelectorTerm);
  });
}

function checkPodAffinity(rules: core.PodAffinity, errors: FieldErrors, scope: PodScope): void {
  const checkSelector = (selector: LabelSelector): void => {
    const isStrict = hasInvalidLabelValue(selector) && scope.enforces("affinity-selector-values");
    (isStrict ? checkLabelSelector : checkLegacyLabelSelector)(selector, errors);
  };
  const checkTerm = (term: core.PodAffinityTerm): void => {
    errors.at("labelSelector", term.labelSelector, checkSelector);
    errors.at("namespaceSelector", term.namespaceSelector, checkSelector);
    for (const name of term.namespaces ?? []) checkName("namespace", name, dnsLabelFault, errors);
    checkLabelKeys(term, errors);
    if (!term.topologyKey) errors.required("topologyKey", 'expected a node label, such as "kubernetes.io/hostname"');
    checkName("topologyKey", term.topologyKey, qualifiedNameFault, errors);
  };

  errors.each(REQUIRED, rules[REQUIRED], checkTerm);
  errors.each(PREFERRED, rules[PREFERRED], ({ weight, podAffinityTerm }) => {
    checkRange("weight", weight, 1, 100, errors);
    errors.at("podAffinityTerm", podAffinityTerm, checkTerm);
  });
}
