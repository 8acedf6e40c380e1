import { dns1035LabelFault, dnsLabelFault, type NameRule } from "../../kube/names.ts";
import type { Gates } from "../../release/gates.ts";

/** With the gate, a Service's name may start with a digit. */
export function serviceNameRule(gates: Gates): NameRule {
  return gates.RelaxedServiceNameValidation ? dnsLabelFault : dns1035LabelFault;
}
