// What a Pod's own `resources` leave out follows from its containers.
import type { PodSpec, ResourceRequirements } from "../../../schemas/types/core-v1.ts";
import { getKey } from "../../kube/json.ts";
import { allContainers, containerTotals, isPodLevelResource } from "../../kube/pods.ts";
import { quantityOf } from "../../kube/values/quantity.ts";
import { fillResource, isHugePages } from "../checks/resources.ts";

/** As a default, before admission. It fills requests only where there are limits. */
export function defaultPodLevelResources(spec: PodSpec): void {
  const { resources } = spec;
  if (!resources?.limits && !resources?.requests) return;
  fillHugePageLimits(resources, spec);
  if (resources.limits) fillRequests(resources, spec);
}

/** With PodLevelResourcesFixDefaulting: once, after admission, so that injected containers count. */
export function completePodLevelResources(spec: PodSpec): void {
  const { resources } = spec;
  if (!resources?.limits && !resources?.requests) return;
  fillHugePageLimits(resources, spec);
  fillRequests(resources, spec);
  fillLimits(resources, spec);
}

function fillHugePageLimits(resources: ResourceRequirements, spec: PodSpec): void {
  for (const [name, total] of containerTotals(spec, "limits")) {
    if (isHugePages(name) && !resources.requests?.[name]) {
      fillResource((resources.limits ??= {}), name, total.toString());
    }
  }
}

function fillRequests(resources: ResourceRequirements, spec: PodSpec): void {
  for (const [name, total] of containerTotals(spec, "requests")) {
    if (name === "cpu" || name === "memory") fillResource((resources.requests ??= {}), name, total.toString());
  }
  for (const [name, limit] of Object.entries(resources.limits ?? {})) {
    if (isPodLevelResource(name)) fillResource((resources.requests ??= {}), name, limit);
  }
}

/** Where every container has a limit, the Pod gets their total, or its own request if that is more. */
function fillLimits(resources: ResourceRequirements, spec: PodSpec): void {
  const containers = allContainers({ spec });
  for (const [name, total] of containerTotals(spec, "limits")) {
    const request = isPodLevelResource(name) && getKey(resources.requests, name);
    if (!request || !containers.every((container) => getKey(container.resources?.limits, name))) continue;
    fillResource((resources.limits ??= {}), name, quantityOf(request).compare(total) > 0 ? request : total.toString());
  }
}
