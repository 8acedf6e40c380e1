import type { PodSpec, PodStatus, ResourceRequirements } from "../../../schemas/types/core-v1.ts";
import { quantityOf } from "../../kube/values/quantity.ts";
import type { Server } from "../strategy.ts";

export function qosClassOf(spec: PodSpec, { gates }: Server): string {
  const own = gates.PodLevelResources ? spec.resources : undefined;
  const all =
    own && (own.requests || own.limits || !gates.ignoresEmptyPodResources)
      ? [own]
      : [...(spec.containers ?? []), ...(spec.initContainers ?? [])].map(({ resources }) => resources ?? {});
  if (!all.some(asksForCompute)) return "BestEffort";
  return all.every(isGuaranteed) ? "Guaranteed" : "Burstable";
}

/** The class that counts is the one in the old Pod's status. */
export function changesQosClass(spec: PodSpec, old: { spec: PodSpec; status?: PodStatus }, server: Server): boolean {
  return qosClassOf(spec, server) !== (old.status?.qosClass ?? qosClassOf(old.spec, server));
}

function asksForCompute({ requests, limits }: ResourceRequirements): boolean {
  return isSet(requests?.cpu) || isSet(requests?.memory) || isSet(limits?.cpu) || isSet(limits?.memory);
}

function isGuaranteed({ requests, limits }: ResourceRequirements): boolean {
  return meetsLimit(requests?.cpu, limits?.cpu) && meetsLimit(requests?.memory, limits?.memory);
}

function meetsLimit(request: string | undefined, limit: string | undefined): boolean {
  return isSet(limit) && (request === limit || quantityOf(request).compare(quantityOf(limit)) === 0);
}

function isSet(amount: string | undefined): boolean {
  return amount !== undefined && quantityOf(amount).sign > 0;
}
