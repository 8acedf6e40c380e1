import type { FieldErrors } from "../../kube/field-errors.ts";
import { dnsSubdomainFault } from "../../kube/names.ts";
import { checkNodeSelector, checkNodeSelectorValues } from "../checks/node-selector.ts";
import { checkName } from "../checks/values.ts";
import type { Reach } from "./types.ts";

/** `isLeftToDevices` is a slice's fourth way to say which nodes can reach it. */
export function checkReach(
  { nodeName, nodeSelector, allNodes }: Reach,
  isLeftToDevices: boolean | undefined,
  errors: FieldErrors,
): void {
  if (nodeName !== undefined) checkName("nodeName", nodeName, dnsSubdomainFault, errors);
  if (allNodes === false) errors.invalid("allNodes", false, "set it to true, or leave it out");
  errors.at("nodeSelector", nodeSelector, checkNodeSelector);
  errors.at("nodeSelector", nodeSelector, checkNodeSelectorValues);

  const ways = [nodeName, nodeSelector, allNodes, isLeftToDevices].filter(Boolean).length;
  const remedy = "say in exactly one way which nodes can reach it, such as nodeName, nodeSelector or allNodes";
  if (ways === 0) errors.required("", remedy);
  if (ways > 1) errors.invalid("", undefined, remedy);
}
