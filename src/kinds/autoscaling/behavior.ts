import type { HorizontalPodAutoscalerBehavior, HPAScalingRules } from "../../../schemas/types/autoscaling-v2.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { quantityOf } from "../../kube/values/quantity.ts";
import { checkEnum, checkRange } from "../checks/values.ts";

type Behavior = HorizontalPodAutoscalerBehavior;

export function defaultBehavior(behavior: Behavior): void {
  const up = (behavior.scaleUp ??= {});
  up.stabilizationWindowSeconds ??= 0;
  up.selectPolicy ??= "Max";
  up.policies ??= [
    { type: "Pods", value: 4, periodSeconds: 15 },
    { type: "Percent", value: 100, periodSeconds: 15 },
  ];
  // The window for scaling down is left to the controller's flag.
  const down = (behavior.scaleDown ??= {});
  down.selectPolicy ??= "Max";
  down.policies ??= [{ type: "Percent", value: 100, periodSeconds: 15 }];
}

export function dropTolerances(behavior: Behavior | undefined, old: Behavior | undefined): void {
  if (old?.scaleUp?.tolerance || old?.scaleDown?.tolerance) return;
  delete behavior?.scaleUp?.tolerance;
  delete behavior?.scaleDown?.tolerance;
}

export function checkBehavior({ scaleUp, scaleDown }: Behavior, errors: FieldErrors): void {
  errors.at("scaleUp", scaleUp, checkRules);
  errors.at("scaleDown", scaleDown, checkRules);
}

function checkRules(rules: HPAScalingRules, errors: FieldErrors): void {
  checkRange("stabilizationWindowSeconds", rules.stabilizationWindowSeconds, 0, 3600, errors);
  checkEnum("selectPolicy", rules.selectPolicy, ["Disabled", "Max", "Min"], errors);
  if (!rules.policies?.length) errors.required("policies", "list at least one policy, or leave the field out");
  errors.each("policies", rules.policies, ({ type, value, periodSeconds }) => {
    checkEnum("type", type, ["Percent", "Pods"], errors);
    if (value < 1) errors.invalid("value", value, "expected 1 or more");
    checkRange("periodSeconds", periodSeconds, 1, 1800, errors);
  });
  if (quantityOf(rules.tolerance).sign < 0) errors.invalid("tolerance", rules.tolerance, "expected 0 or more");
}
