import type { TopologySpreadConstraint } from "../../../../schemas/types/core-v1.ts";
import type { FieldErrors } from "../../../kube/field-errors.ts";
import { checkLabelSelector } from "../../checks/labels.ts";
import { checkEnum, fails } from "../../checks/values.ts";
import type { PodScope } from "../scope.ts";
import { checkLabelKeys, checkUnmergedLabelKeys } from "./label-keys.ts";

const INCLUSION_POLICIES = ["Honor", "Ignore"];

export function checkTopologySpread(errors: FieldErrors, scope: PodScope): void {
  const constraints = scope.spec.topologySpreadConstraints;
  if (!constraints) return;
  const lastIndexes = new Map(constraints.map((constraint, index) => [identityOf(constraint), index]));

  errors.each("topologySpreadConstraints", constraints, (constraint, _, index) => {
    const { maxSkew, topologyKey, whenUnsatisfiable, minDomains, labelSelector } = constraint;
    if (maxSkew < 1) errors.invalid("maxSkew", maxSkew, "expected 1 or more");
    if (!topologyKey) errors.required("topologyKey", 'expected a node label, such as "topology.kubernetes.io/zone"');
    checkEnum("whenUnsatisfiable", whenUnsatisfiable, ["DoNotSchedule", "ScheduleAnyway"], errors);
    const identity = identityOf(constraint);
    if (lastIndexes.get(identity) !== index) errors.duplicate("{topologyKey, whenUnsatisfiable}", identity);

    if (minDomains !== undefined && (minDomains < 1 || whenUnsatisfiable !== "DoNotSchedule")) {
      errors.invalid("minDomains", minDomains, "expected 1 or more, and only with whenUnsatisfiable: DoNotSchedule");
    }
    checkEnum("nodeAffinityPolicy", constraint.nodeAffinityPolicy, INCLUSION_POLICIES, errors);
    checkEnum("nodeTaintsPolicy", constraint.nodeTaintsPolicy, INCLUSION_POLICIES, errors);

    if (constraint.matchLabelKeys) checkKeys(constraint, errors, scope);
    if (labelSelector && fails(labelSelector, checkLabelSelector) && scope.enforces("spread-selector")) {
      errors.at("labelSelector", labelSelector, checkLabelSelector);
    }
  });
}

function checkKeys(constraint: TopologySpreadConstraint, errors: FieldErrors, scope: PodScope): void {
  if (!scope.server.gates.MatchLabelKeysInPodTopologySpreadSelectorMerge) checkUnmergedLabelKeys(constraint, errors);
  else checkLabelKeys(constraint, errors);
}

function identityOf({ topologyKey, whenUnsatisfiable }: TopologySpreadConstraint): string {
  return `{${topologyKey}, ${whenUnsatisfiable}}`;
}
