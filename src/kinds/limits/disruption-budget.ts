import type { FieldErrors } from "../../kube/field-errors.ts";
import { pathSegmentFault } from "../../kube/names.ts";
import type { Kinds } from "../../kube/objects.ts";
import { checkConditions } from "../checks/conditions.ts";
import { labelSelectorCheck } from "../checks/labels.ts";
import { checkAtMost100Percent, checkCountOrPercent, checkEnum, checkNonNegative } from "../checks/values.ts";
import { defineKind } from "../define-kind.ts";
import { defineStatus } from "../define-status.ts";

type Budget = Kinds["policy/v1/PodDisruptionBudget"];

const EVICTION_POLICIES = ["AlwaysAllow", "IfHealthyBudget"];

const budgetStatus = defineStatus<Budget>({
  allowsBareFinalizers: true,

  checkUpdate({ status }, _, errors) {
    errors.at("status.conditions", status?.conditions, checkConditions);
    for (const field of ["disruptionsAllowed", "currentHealthy", "desiredHealthy", "expectedPods"] as const) {
      checkNonNegative(`status.${field}`, status?.[field], errors);
    }
  },
});

export const disruptionBudget = defineKind<Budget>({
  name: pathSegmentFault,
  allowsBareFinalizers: true,
  status: { disruptionsAllowed: 0, currentHealthy: 0, desiredHealthy: 0, expectedPods: 0 },
  generation: ({ spec }) => spec,
  subresources: { status: budgetStatus },

  // The server looks at a new budget's metadata only once its spec is sound.
  precheck(object, errors, { old }) {
    if (!old) checkSpec(object, undefined, errors);
  },

  checkUpdate: checkSpec,
});

function checkSpec({ spec }: Budget, old: Budget | undefined, errors: FieldErrors): void {
  if (spec.minAvailable !== undefined && spec.maxUnavailable !== undefined) {
    errors.invalid("spec", undefined, "set minAvailable or maxUnavailable, not both");
  }
  for (const field of ["minAvailable", "maxUnavailable"] as const) {
    checkCountOrPercent(`spec.${field}`, spec[field], errors);
    checkAtMost100Percent(`spec.${field}`, spec[field], errors);
  }
  errors.at("spec.selector", spec.selector, labelSelectorCheck([old?.spec.selector]));
  checkEnum("spec.unhealthyPodEvictionPolicy", spec.unhealthyPodEvictionPolicy, EVICTION_POLICIES, errors);
}
