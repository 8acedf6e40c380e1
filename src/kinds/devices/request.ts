import type { Toleration } from "kubernetes-types/core/v1.js";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { dnsLabelFault, dnsSubdomainFault, labelValueFault, qualifiedNameFault } from "../../kube/names.ts";
import { checkDistinct } from "../checks/repeats.ts";
import { checkEnum, checkName, checkRequiredName } from "../checks/values.ts";
import { checkList } from "./parts.ts";
import { checkSelector, type DeviceSelector } from "./selector.ts";

export interface Demand {
  deviceClassName: string;
  selectors?: DeviceSelector[];
  allocationMode?: string;
  count?: number;
  tolerations?: Toleration[];
  capacity?: unknown;
}

export interface Request {
  name: string;
  exactly?: Demand;
  firstAvailable?: (Demand & { name: string })[];
}

const MAX_ALTERNATIVES = 8;

export function checkRequest({ name, exactly, firstAvailable }: Request, minor: number, errors: FieldErrors): void {
  checkName("name", name, dnsLabelFault, errors);
  if (!exactly && !firstAvailable) errors.required("", "set exactly or firstAvailable");
  if (exactly && firstAvailable) errors.invalid("", undefined, "set exactly or firstAvailable, not both");
  errors.at("exactly", exactly, (demand) => checkDemand(demand, minor, errors));

  const checkAlternative = (alternative: Demand & { name: string }): void => {
    checkName("name", alternative.name, dnsLabelFault, errors);
    checkDemand(alternative, minor, errors);
  };
  checkList("firstAvailable", firstAvailable, checkAlternative, errors, MAX_ALTERNATIVES);
  checkDistinct("firstAvailable", firstAvailable, "name", (alternative) => alternative.name, errors);
}

function checkDemand(demand: Demand, minor: number, errors: FieldErrors): void {
  const { allocationMode, count = 0 } = demand;
  checkRequiredName("deviceClassName", demand.deviceClassName, dnsSubdomainFault, errors);
  checkList("selectors", demand.selectors, (selector) => checkSelector(selector, minor, errors), errors);
  checkEnum("allocationMode", allocationMode, ["All", "ExactCount"], errors);
  if (allocationMode === "All" && count !== 0) errors.invalid("count", count, "allocationMode All takes no count");
  if (allocationMode === "ExactCount" && count < 1) errors.invalid("count", count, "expected 1 or more");
  errors.each("tolerations", demand.tolerations, checkToleration);
}

function checkToleration({ key, operator, value, effect }: Toleration, errors: FieldErrors): void {
  if (key) checkName("key", key, qualifiedNameFault, errors);
  checkEnum("operator", operator, ["Equal", "Exists"], errors);
  if (operator === "Equal") checkName("value", value, labelValueFault, errors);
  if (operator === "Exists" && value) errors.invalid("value", value, "Exists takes no value");
  checkEnum("effect", effect, ["NoExecute", "NoSchedule"], errors);
}
