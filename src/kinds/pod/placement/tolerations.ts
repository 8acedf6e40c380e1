import type { Toleration } from "../../../../schemas/types/core-v1.ts";
import type { FieldErrors } from "../../../kube/field-errors.ts";
import { labelValueFault, qualifiedNameFault } from "../../../kube/names.ts";
import { checkEnum, checkName } from "../../checks/values.ts";

const EFFECTS = ["NoSchedule", "PreferNoSchedule", "NoExecute"];

export function checkToleration(toleration: Toleration, errors: FieldErrors): void {
  const { key, operator, value, effect, tolerationSeconds } = toleration;
  if (key) checkName("key", key, qualifiedNameFault, errors);
  else if (operator !== "Exists") errors.invalid("operator", operator, "without a key, the operator must be Exists");

  // The server reports a bad value at the operator.
  if (!operator || operator === "Equal") checkName("operator", value, labelValueFault, errors);
  else if (operator !== "Exists") errors.notSupported("operator", operator, ["Equal", "Exists"]);
  else if (value) errors.invalid("operator", value, "Exists takes no value");

  if (effect) checkEnum("effect", effect, EFFECTS, errors);
  if (tolerationSeconds !== undefined && effect !== "NoExecute") {
    errors.invalid("effect", effect, "tolerationSeconds needs effect: NoExecute");
  }
}
