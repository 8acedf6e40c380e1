// From 1.33, the server drops a field of the status whose feature gate is off, unless the old status already used it.
import type { ContainerStatus, PodStatus } from "kubernetes-types/core/v1.js";
import type { Server } from "../../strategy.ts";
import { SINCE } from "../features.ts";

export function dropDisabledStatus(status: PodStatus, old: PodStatus, { minor }: Server): void {
  function drop<T>(since: number, field: keyof T, holdersIn: (status: PodStatus) => T[]): void {
    if (minor >= since || holdersIn(old).some((holder) => holder[field] !== undefined)) return;
    for (const holder of holdersIn(status)) delete holder[field];
  }
  drop(SINCE.resourceClaims, "resourceClaimStatuses", (pod) => [pod]);
  drop(SINCE.extendedResourceClaims, "extendedResourceClaimStatus", (pod) => [pod]);
  drop(SINCE.observedGeneration, "observedGeneration", (pod) => [pod, ...(pod.conditions ?? [])]);
  drop(SINCE.resourceHealth, "allocatedResourcesStatus", containersOf);
}

function containersOf(status: PodStatus): ContainerStatus[] {
  const { initContainerStatuses = [], containerStatuses = [], ephemeralContainerStatuses = [] } = status;
  return [...initContainerStatuses, ...containerStatuses, ...ephemeralContainerStatuses];
}
