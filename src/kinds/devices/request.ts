import type { Toleration } from "../../../schemas/types/core-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { dnsLabelFault, dnsSubdomainFault, labelValueFault, qualifiedNameFault } from "../../kube/names.ts";
import type { Gates } from "../../release/gates.ts";
import { checkDistinct } from "../checks/repeats.ts";
import { checkEnum, checkName, checkRequiredName } from "../checks/values.ts";
import { checkList } from "./parts.ts";
import { checkSelector } from "./selector.ts";
import { taintEffects } from "./taints.ts";
import type { Demand, Request } from "./types.ts";

const MAX_ALTERNATIVES = 8;

export function checkRequest({ name, exactly, firstAvailable }: Request, gates: Gates, errors: FieldErrors): void {
  checkName("name", name, dnsLabelFault, errors);
  if (!exactly && !firstAvailable) errors.required("", "set exactly or firstAvailable");
  if (exactly && firstAvailable) errors.invalid("", undefined, "set exactly or firstAvailable, not both");
  errors.at("exactly", exactly, (demand) => checkDemand(demand, gates, errors));

  const checkAlternative = (alternative: Demand & { name: string }): void => {
    checkName("name", alternative.name, dnsLabelFault, errors);
    checkDemand(alternative, gates, errors);
  };
  checkList("firstAvailable", firstAvailable, checkAlternative, errors, MAX_ALTERNATIVES);
  checkDistinct("firstAvailable", firstAvailable, "name", (alternative) => alternative.name, errors);
}

function checkDemand(demand: Demand, gates: Gates, errors: FieldErrors): void {
  const { allocationMode, count = 0 } = demand;
  checkRequiredName("deviceClassName", demand.deviceClassName, dnsSubdomainFault, errors);
  checkList("selectors", demand.selectors, (selector) => checkSelector(selector, gates, errors), errors);
  checkEnum("allocationMode", allocationMode, ["All", "ExactCount"], errors);
  if (allocationMode === "All" && count !== 0) errors.invalid("count", count, "allocationMode All takes no count");
  if (allocationMode === "ExactCount" && count < 1) errors.invalid("count", count, "expected 1 or more");
  errors.each("tolerations", demand.tolerations, (toleration) => checkToleration(toleration, gates, errors));
}

function checkToleration({ key, operator, value, effect }: Toleration, gates: Gates, errors: FieldErrors): void {
  if (key) checkName("key", key, qualifiedNameFault, errors);
  checkEnum("operator", operator, ["Equal", "Exists"], errors);
  if (operator === "Equal") checkName("value", value, labelValueFault, errors);
  if (operator === "Exists" && value) errors.invalid("value", value, "Exists takes no value");
  checkEnum("effect", effect, taintEffects(gates), errors);
}
