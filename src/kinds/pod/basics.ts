import type { PodStatus, Volume } from "../../../schemas/types/core-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { copy } from "../../kube/json.ts";
import { dnsSubdomainFault } from "../../kube/names.ts";
import type { Kinds } from "../../kube/objects.ts";
import type { KindDefinition } from "../define-kind.ts";
import { keepField, USERS_METADATA } from "../define-status.ts";
import type { Server, Write } from "../strategy.ts";
import { checkPodAnnotations } from "./annotations.ts";
import { defaultPod } from "./defaults.ts";
import { checkProfilesAgree } from "./security/profiles.ts";
import { checkPodSpec } from "./spec.ts";

export type Pod = Omit<Kinds["v1/Pod"], "status"> & { status?: PodStatus };

/** How the server spells the path of a fault of the whole Pod. */
export const WHOLE_POD = "[]";

/** What a Pod shares with the subresources that change its spec. */
export const podBasics: KindDefinition<Pod> = {
  name: dnsSubdomainFault,
  checksNameOnUpdate: true,
  generation: ({ spec }) => spec,
  generationGate: "countsPodGeneration",
  defaults: defaultPod,
  check: checkPod,
};

function checkPod(pod: Pod, errors: FieldErrors, { old, server }: Write<Pod>): void {
  const { metadata } = pod;
  errors.at("metadata.annotations", metadata.annotations, () => checkPodAnnotations(pod, old, server.gates, errors));
  errors.at("spec", pod.spec, (spec) => {
    checkPodSpec(spec, old?.spec, metadata, errors, server);
    if (!spec.serviceAccountName) errors.each("volumes", spec.volumes, checkHasNoToken);
    if (old) return;

    if (metadata.annotations) checkProfilesAgree(spec, metadata.annotations, errors);
    if (spec.ephemeralContainers) {
      errors.forbidden(
        "ephemeralContainers",
        "add them to the running Pod, through its ephemeralcontainers subresource",
      );
    }
    if (spec.nodeName && spec.schedulingGates) errors.forbidden("nodeName", "remove the schedulingGates first");
  });
}

function checkHasNoToken({ projected }: Volume, errors: FieldErrors): void {
  errors.each("projected.sources", projected?.sources, ({ serviceAccountToken }) => {
    if (serviceAccountToken) errors.forbidden("serviceAccountToken", "it needs spec.serviceAccountName");
  });
}

/** A subresource of the spec changes neither the labels and their like, nor the status. */
export function keepAllButSpec(pod: Pod, old: Pod, { gates }: Server): void {
  if (gates.keepsOnlyUsersMetadata) for (const field of USERS_METADATA) keepField(pod.metadata, old.metadata, field);
  else pod.metadata = copy({ ...old.metadata, resourceVersion: pod.metadata.resourceVersion });
  pod.status = copy(old.status);
}
