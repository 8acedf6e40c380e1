import type { ContainerStatus, PodStatus } from "../../../../schemas/types/core-v1.ts";
import type { Gates } from "../../../release/gates.ts";
import { dropDisabled, type GatedFields } from "../../checks/disabled.ts";
import { allContainerStatuses } from "./container-statuses.ts";

function inContainers(
  holdersIn: (container: ContainerStatus) => object[] | undefined,
): GatedFields<PodStatus>["holders"] {
  return (status) => allContainerStatuses(status).flatMap((container) => holdersIn(container) ?? []);
}

const GATED: GatedFields<PodStatus>[] = [
  { gate: "DynamicResourceAllocation", fields: ["resourceClaimStatuses"] },
  { gate: "DRAExtendedResource", fields: ["extendedResourceClaimStatus"] },
  { gate: "DRANodeAllocatableResources", fields: ["nodeAllocatableResourceClaimStatuses"] },
  { gate: "InPlacePodLevelResourcesVerticalScaling", fields: ["resources", "allocatedResources"] },
  { gate: "CSIVolumeHealth", fields: ["volumeHealth"] },
  {
    gate: "PodObservedGenerationTracking",
    fields: ["observedGeneration"],
    holders: (status) => [status, ...(status.conditions ?? [])],
  },
  { gate: "InPlacePodVerticalScaling", fields: ["resources", "allocatedResources"], holders: allContainerStatuses },
  { gate: "RecursiveReadOnlyMounts", fields: ["volumeMounts"], holders: allContainerStatuses },
  { gate: "SupplementalGroupsPolicy", fields: ["user"], holders: allContainerStatuses },
  { gate: "ResourceHealthStatus", fields: ["allocatedResourcesStatus"], holders: allContainerStatuses },
  {
    gate: "ResourceHealthStatusMessage",
    fields: ["message"],
    holders: inContainers((each) => each.allocatedResourcesStatus?.flatMap(({ resources = [] }) => resources)),
  },
  {
    gate: "ImageVolumeWithDigest",
    fields: ["volumeStatus"],
    holders: inContainers(({ volumeMounts }) => volumeMounts),
  },
];

export function dropDisabledStatus(status: PodStatus, old: PodStatus, gates: Gates): void {
  if (gates.dropsDisabledPodStatus) dropDisabled(GATED, status, old, gates);
}

/** Older servers take any status, and drop those fields only when the Pod itself is next written. */
export function dropDisabledStatusLate(status: PodStatus | undefined, gates: Gates): void {
  if (status && !gates.dropsDisabledPodStatus) dropDisabled(GATED, status, undefined, gates);
}
