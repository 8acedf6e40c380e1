// From 1.33, the server drops a field of the status whose feature gate is off, unless the old status already used it.

import type { ContainerStatus, PodStatus } from "../../../../schemas/types/core-v1.ts";
import type { Gate } from "../../../release/gates.ts";
import type { Server } from "../../strategy.ts";

export function dropDisabledStatus(status: PodStatus, old: PodStatus, { gates }: Server): void {
  function drop<T>(gate: Gate, field: keyof T, holdersIn: (status: PodStatus) => T[]): void {
    if (gates[gate] || holdersIn(old).some((holder) => holder[field] !== undefined)) return;
    for (const holder of holdersIn(status)) delete holder[field];
  }
  drop("DynamicResourceAllocation", "resourceClaimStatuses", (pod) => [pod]);
  drop("DRAExtendedResource", "extendedResourceClaimStatus", (pod) => [pod]);
  drop("PodObservedGenerationTracking", "observedGeneration", (pod) => [pod, ...(pod.conditions ?? [])]);
  drop("ResourceHealthStatus", "allocatedResourcesStatus", containersOf);
}

function containersOf(status: PodStatus): ContainerStatus[] {
  const { initContainerStatuses = [], containerStatuses = [], ephemeralContainerStatuses = [] } = status;
  return [...initContainerStatuses, ...containerStatuses, ...ephemeralContainerStatuses];
}
