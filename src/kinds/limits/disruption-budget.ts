import type { FieldErrors } from "../../kube/field-errors.ts";
import { pathSegmentFault } from "../../kube/names.ts";
import type { Kinds } from "../../kube/objects.ts";
import { labelSelectorCheck } from "../checks/old-selectors.ts";
import { checkAtMost100Percent, checkCountOrPercent, checkEnum } from "../checks/values.ts";
import { defineKind } from "../define-kind.ts";

type Budget = Kinds["policy/v1/PodDisruptionBudget"];

const EVICTION_POLICIES = ["AlwaysAllow", "IfHealthyBudget"];

export const disruptionBudget = defineKind<Budget>({
  name: pathSegmentFault,
  allowsBareFinalizers: true,
  status: { disruptionsAllowed: 0, currentHealthy: 0, desiredHealthy: 0, expectedPods: 0 },
  generation: ({ spec }) => spec,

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
  errors.at("spec.selector", spec.selector, labelSelectorCheck(old?.spec.selector));
  checkEnum("spec.unhealthyPodEvictionPolicy", spec.unhealthyPodEvictionPolicy, EVICTION_POLICIES, errors);
}
