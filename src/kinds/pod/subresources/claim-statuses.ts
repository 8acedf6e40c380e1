// The ResourceClaims that were made for a Pod. Paths start inside the status.
import type { PodExtendedResourceClaimStatus, PodSpec, PodStatus } from "../../../../schemas/types/core-v1.ts";
import type { FieldErrors } from "../../../kube/field-errors.ts";
import { getKey } from "../../../kube/json.ts";
import { dnsLabelFault, dnsSubdomainFault } from "../../../kube/names.ts";
import { allContainers } from "../../../kube/pods.ts";
import { checkDistinct } from "../../checks/repeats.ts";
import { checkName, checkRequiredName, isRepeat } from "../../checks/values.ts";

export function checkClaimStatuses(status: PodStatus, spec: PodSpec, errors: FieldErrors): void {
  const { resourceClaimStatuses, extendedResourceClaimStatus } = status;
  const declared = new Set(spec.resourceClaims?.map(({ name }) => name));
  checkDistinct("resourceClaimStatuses", resourceClaimStatuses, "name", ({ name }) => name, errors);
  errors.each("resourceClaimStatuses", resourceClaimStatuses, ({ name, resourceClaimName }) => {
    if (!declared.has(name)) errors.invalid("name", name, "the Pod's resourceClaims do not have it");
    if (resourceClaimName !== undefined) checkName("name", resourceClaimName, dnsSubdomainFault, errors);
  });
  errors.at("extendedResourceClaimStatus", extendedResourceClaimStatus, (claim) => checkExtended(claim, spec, errors));
}

function checkExtended(claim: PodExtendedResourceClaimStatus, spec: PodSpec, errors: FieldErrors): void {
  checkRequiredName("resourceClaimName", claim.resourceClaimName, dnsSubdomainFault, errors);
  if (!claim.requestMappings?.length) errors.required("requestMappings", "expected at least one mapping");
  // The server leaves the index out of this path.
  for (const { requestName } of claim.requestMappings ?? []) {
    checkName("requestName", requestName, dnsLabelFault, errors);
  }

  const containers = new Map(allContainers({ spec }).map((container) => [container.name, container]));
  const seen = new Set<string>();
  errors.each("requestMappings", claim.requestMappings, (mapping) => {
    const { containerName, resourceName, requestName } = mapping;
    const container = containers.get(containerName);
    if (!container) errors.invalid("containerName", containerName, "the Pod has no container of this name");
    else if (getKey(container.resources?.requests, resourceName) === undefined) {
      errors.invalid("resourceName", resourceName, "the container does not request it");
    }
    if (!isRepeat(seen, JSON.stringify([containerName, resourceName, requestName]))) return;
    for (const field of ["containerName", "resourceName", "requestName"] as const) {
      errors.duplicate(field, mapping[field]);
    }
  });
}
