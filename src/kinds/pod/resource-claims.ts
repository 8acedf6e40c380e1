// Dynamic resource allocation: the claims that a Pod declares, and its containers' uses of them.
import type { ResourceClaim } from "../../../schemas/types/core-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { dnsLabelFault, dnsSubdomainFault } from "../../kube/names.ts";
import { isMirrorPod } from "../../kube/pods.ts";
import { checkName, checkRequiredName, isRepeat } from "../checks/values.ts";
import type { PodScope } from "./scope.ts";

export function checkResourceClaims(errors: FieldErrors, { spec, pod }: PodScope): void {
  if (!spec.resourceClaims) return;
  if (pod && isMirrorPod(pod)) {
    errors.forbidden("resourceClaims", "a static Pod cannot claim resources");
    return;
  }
  const names = new Set<string>();
  errors.each("resourceClaims", spec.resourceClaims, ({ name, resourceClaimName, resourceClaimTemplateName }) => {
    if (name && isRepeat(names, name)) errors.duplicate("name", name);
    else checkRequiredName("name", name, dnsLabelFault, errors);

    if ((resourceClaimName === undefined) === (resourceClaimTemplateName === undefined)) {
      errors.invalid("", name, "expected either resourceClaimName or resourceClaimTemplateName");
    }
    errors.at("resourceClaimName", resourceClaimName, checkObjectName);
    errors.at("resourceClaimTemplateName", resourceClaimTemplateName, checkObjectName);
  });
}

/** A container uses a claim once as a whole, or once for each of its requests. */
export function checkClaimUses(uses: ResourceClaim[], declared: PodScope["claimNames"], errors: FieldErrors): void {
  const requestsByClaim = new Map<string, Set<string>>();
  errors.each("claims", uses, ({ name, request = "" }) => {
    if (!name) {
      errors.required("", "expected the name of one of the Pod's resourceClaims");
      return;
    }
    const used = requestsByClaim.get(name) ?? new Set();
    requestsByClaim.set(name, used);
    if (used.has("")) errors.duplicate("", name);
    else {
      if (request) checkName("request", request, dnsLabelFault, errors);
      if (request ? used.has(request) : used.size > 0) errors.duplicate("", name);
      used.add(request);
    }
    if (!declared?.has(name)) errors.notFound("", name, "the Pod's resourceClaims do not have it");
  });
}

function checkObjectName(name: string, errors: FieldErrors): void {
  checkName("", name, dnsSubdomainFault, errors);
}
