import type { PodCondition, PodStatus } from "../../../../schemas/types/core-v1.ts";
import type { FieldErrors } from "../../../kube/field-errors.ts";
import { dnsSubdomainFault, qualifiedNameFault } from "../../../kube/names.ts";
import { ipFamily, parseLegacyIp } from "../../../kube/values/ip.ts";
import type { Gates } from "../../../release/gates.ts";
import { warnOfIp } from "../../advice/addresses.ts";
import { ipRule } from "../../checks/addresses.ts";
import { checkImmutable } from "../../checks/changes.ts";
import { checkDistinct } from "../../checks/repeats.ts";
import { roundResources } from "../../checks/resources.ts";
import { checkName, checkNonNegative } from "../../checks/values.ts";
import { defineStatus } from "../../define-status.ts";
import { checkFixedAnnotations, checkPodAnnotations } from "../annotations.ts";
import type { Pod } from "../basics.ts";
import { checkClaimStatuses } from "./claim-statuses.ts";
import { allContainerStatuses, checkContainerStatuses } from "./container-statuses.ts";
import { dropDisabledStatus } from "./disabled-status.ts";

const ADDRESS_LISTS = ["podIPs", "hostIPs"] as const;

/** The subresource that the kubelet writes. It can change labels and annotations too. */
export const podStatus = defineStatus<Pod>({
  keeps: ["ownerReferences", "deletionTimestamp"],

  prepare(pod, { status: old = {} }, { server: { gates } }) {
    const status = (pod.status ??= {});
    if (gates.fixesQosClassInStatus && old.qosClass) status.qosClass ??= old.qosClass;
    keepObservedGenerations(status, old);
    dropDisabledStatus(status, old, gates);
    for (const { resources, allocatedResources } of [status, ...allContainerStatuses(status)]) {
      for (const list of [resources?.limits, resources?.requests, allocatedResources]) roundResources(list);
    }
  },

  checkUpdate(pod, old, errors, { server: { gates } }) {
    checkFixedAnnotations(pod.metadata, old.metadata, errors);
    errors.at("metadata.annotations", pod.metadata.annotations, () => checkPodAnnotations(pod, old, gates, errors));
    // Older servers report these under the wrong field.
    const parent = gates.reportsConditionsUnderStatus ? "status" : "metadata";
    errors.each(`${parent}.conditions`, pod.status?.conditions, checkCondition);
    errors.at("status", pod.status, (status) => {
      if (gates.fixesQosClassInStatus) checkImmutable("qosClass", status.qosClass, old.status?.qosClass, errors);
      checkNonNegative("observedGeneration", status.observedGeneration, errors);
      checkNomination(status, old, gates, errors);
      checkClaimStatuses(status, old.spec, errors);
      checkAddresses(status, old.status ?? {}, gates, errors);
      checkContainerStatuses(status, old.status ?? {}, old.spec, gates, errors);
    });
  },

  warnings({ status }, advice, { server }) {
    if (!server.gates.warnsOfAddressSpelling) return;
    for (const list of ADDRESS_LISTS) {
      advice.each(`status.${list}`, status?.[list], ({ ip }) => warnOfIp("ip", ip, advice));
    }
  },
});

/** An older client does not know these fields, and would clear them. */
function keepObservedGenerations(status: PodStatus, old: PodStatus): void {
  if (old.observedGeneration) status.observedGeneration ??= old.observedGeneration;
  const observed = new Map(old.conditions?.map(({ type, observedGeneration }) => [type, observedGeneration]));
  for (const condition of status.conditions ?? []) {
    const generation = observed.get(condition.type);
    if (generation) condition.observedGeneration ??= generation;
    // Of two conditions of one type, only the first inherits.
    observed.delete(condition.type);
  }
}

function checkCondition({ type, observedGeneration }: PodCondition, errors: FieldErrors): void {
  checkName("Type", type, qualifiedNameFault, errors);
  checkNonNegative("observedGeneration", observedGeneration, errors);
}

function checkNomination({ nominatedNodeName: node }: PodStatus, old: Pod, gates: Gates, errors: FieldErrors): void {
  if (!node || node === old.status?.nominatedNodeName) return;
  checkName("nominatedNodeName", node, dnsSubdomainFault, errors);
  if (gates.ClearingNominatedNodeNameAfterBinding && old.spec.nodeName) {
    errors.forbidden("nominatedNodeName", "the Pod already has a node");
  }
}

function checkAddresses(status: PodStatus, old: PodStatus, gates: Gates, errors: FieldErrors): void {
  if (status.hostIPs && (status.hostIPs[0]?.ip ?? "") !== (status.hostIP ?? "")) {
    errors.invalid("hostIPs[0].ip", status.hostIPs[0]?.ip, "expected the address in hostIP");
  }
  for (const list of ADDRESS_LISTS) {
    const addresses = status[list]?.map(({ ip }) => ip ?? "") ?? [];
    const rule = ipRule(
      gates,
      old[list]?.map(({ ip }) => ip),
    );
    errors.each(list, addresses, (ip) => checkName("", ip, rule, errors));
    if (!gates.allowsRepeatedPodCidrs) checkDistinct(list, addresses, "", String, errors);
    const families = new Set(addresses.map(parseLegacyIp).map((ip) => ip && ipFamily(ip)));
    if (addresses.length > 1 && families.has(undefined)) errors.add("InternalError", list, "the families are unknown");
    if (addresses.length > 1 && (addresses.length > 2 || !families.has(4) || !families.has(6))) {
      errors.invalid(list, undefined, "expected at most one IPv4 and one IPv6 address");
    }
  }
}
