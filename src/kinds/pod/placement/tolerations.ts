import type { Toleration } from "../../../../schemas/types/core-v1.ts";
import type { FieldErrors } from "../../../kube/field-errors.ts";
import { labelValueFault, qualifiedNameFault } from "../../../kube/names.ts";
import { checkEnum, checkName } from "../../checks/values.ts";
import type { PodScope } from "../scope.ts";

const EFFECTS = ["NoSchedule", "PreferNoSchedule", "NoExecute"];

/** Without a `scope`, as in a RuntimeClass, no operator compares numbers. */
export function checkToleration(toleration: Toleration, errors: FieldErrors, scope?: PodScope): void {
  const { key, operator, value, effect, tolerationSeconds } = toleration;
  if (key) checkName("key", key, qualifiedNameFault, errors);
  else if (operator !== "Exists") errors.invalid("operator", operator, "without a key, the operator must be Exists");

  // The server reports a bad value at the operator.
  if (!operator || operator === "Equal") checkName("operator", value, labelValueFault, errors);
  else if ((operator === "Lt" || operator === "Gt") && scope && allowsComparison(scope)) {
    checkName("value", value, numberFault, errors);
  } else if (operator !== "Exists") errors.notSupported("operator", operator, ["Equal", "Exists"]);
  else if (value) errors.invalid("operator", value, "Exists takes no value");

  if (effect) checkEnum("effect", effect, EFFECTS, errors);
  if (tolerationSeconds !== undefined && effect !== "NoExecute") {
    errors.invalid("effect", effect, "tolerationSeconds needs effect: NoExecute");
  }
}

function allowsComparison(scope: PodScope): boolean {
  return scope.server.gates.TaintTolerationComparisonOperators || !scope.enforces("no-comparing-tolerations");
}

function numberFault(text: string): string | undefined {
  const isValid = /^(?:0|-?[1-9]\d{0,18})$/.test(text) && BigInt.asIntN(64, BigInt(text)) === BigInt(text);
  return isValid ? undefined : "expected a 64-bit whole number, without a plus or leading zeros";
}
