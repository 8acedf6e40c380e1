// Who else has a say in when a Pod starts and ends.
import type { PodSpec } from "../../../../schemas/types/core-v1.ts";
import type { FieldErrors } from "../../../kube/field-errors.ts";
import { dnsLabelFault, dnsSubdomainFault } from "../../../kube/names.ts";
import { domainKeyFault } from "../../checks/domains.ts";
import { checkDistinct } from "../../checks/repeats.ts";
import { checkName, checkRange, checkRequiredName } from "../../checks/values.ts";

/** What 1.35 has in place of `schedulingGroup`. */
type WithWorkloadRef = { workloadRef?: { name: string; podGroup: string; podGroupReplicaKey?: string } };

const MAX_RESPONDERS = 10;
const MAX_PRIORITY = 100_000;

export function checkGroup({ schedulingGroup, workloadRef }: PodSpec & WithWorkloadRef, errors: FieldErrors): void {
  if (schedulingGroup) {
    checkName("schedulingGroup.podGroupName", schedulingGroup.podGroupName, dnsSubdomainFault, errors);
  }
  if (!workloadRef) return;
  const { name, podGroup, podGroupReplicaKey: key } = workloadRef;
  checkName("workloadRef.name", name, dnsSubdomainFault, errors);
  checkName("workloadRef.podGroup", podGroup, dnsLabelFault, errors);
  if (key) checkName("workloadRef.podGroupReplicaKey", key, dnsLabelFault, errors);
}

export function checkEvictionResponders({ evictionResponders: responders }: PodSpec, errors: FieldErrors): void {
  if (!responders) return;
  if (responders.length > MAX_RESPONDERS) errors.tooMany("evictionResponders", responders.length, MAX_RESPONDERS);
  checkDistinct("evictionResponders", responders, "", ({ name }) => name, errors);
  errors.each("evictionResponders", responders, ({ name, priority }) => {
    checkRequiredName("name", name, domainKeyFault, errors);
    if (typeof priority === "number") checkRange("priority", priority, 0, MAX_PRIORITY, errors);
    else errors.required("priority");
  });
}
