import type { ContainerStatus, PodCondition, PodSpec, PodStatus } from "../../../../schemas/types/core-v1.ts";
import type { FieldErrors } from "../../../kube/field-errors.ts";
import { copy } from "../../../kube/json.ts";
import { dnsSubdomainFault, pathSegmentFault, qualifiedNameFault } from "../../../kube/names.ts";
import { isSidecar } from "../../../kube/pods.ts";
import { ipFamily, parseLegacyIp } from "../../../kube/values/ip.ts";
import { checkImmutable } from "../../checks/changes.ts";
import { checkDistinct } from "../../checks/repeats.ts";
import { checkName, checkNonNegative } from "../../checks/values.ts";
import { defineKind } from "../../define-kind.ts";
import { checkFixedAnnotations, checkPodAnnotations } from "../annotations.ts";
import type { Pod } from "../basics.ts";
import { checkIp } from "../dns.ts";
import { dropDisabledStatus } from "./disabled-status.ts";

/** The subresource that the kubelet writes. It can change labels and annotations too, but not the spec or owners. */
export const podStatus = defineKind<Pod>({
  name: pathSegmentFault,

  prepare(pod, { old, server }) {
    if (!old) return;
    pod.spec = copy(old.spec);
    if (old.metadata.ownerReferences) pod.metadata.ownerReferences = copy(old.metadata.ownerReferences);
    else delete pod.metadata.ownerReferences;

    const status = (pod.status ??= {});
    const qosClass = status.qosClass ?? old.status?.qosClass;
    if (server.gates.fixesQosClassInStatus && qosClass) Object.assign(status, { qosClass });
    if (server.gates.dropsDisabledPodStatus) dropDisabledStatus(status, old.status ?? {}, server);
    // podIP is the first of podIPs, and wins if they differ.
    if (status.podIP && status.podIP !== status.podIPs?.[0]?.ip) status.podIPs = [{ ip: status.podIP }];
    if (status.podIPs?.[0]?.ip) status.podIP = status.podIPs[0].ip;
  },

  checkUpdate(pod, old, errors, { server }) {
    checkFixedAnnotations(pod.metadata, old.metadata, errors);
    errors.at("metadata.annotations", pod.metadata.annotations, () => checkPodAnnotations(pod, old, errors));
    // Older servers report these under the wrong field.
    errors.each(
      server.gates.reportsConditionsUnderStatus ? "status.conditions" : "metadata.conditions",
      pod.status?.conditions,
      checkCondition,
    );
    errors.at("status", pod.status, (status) => {
      if (server.gates.fixesQosClassInStatus) checkImmutable("qosClass", status.qosClass, old.status?.qosClass, errors);
      checkNonNegative("observedGeneration", status.observedGeneration, errors);
      if (status.nominatedNodeName) checkName("nominatedNodeName", status.nominatedNodeName, dnsSubdomainFault, errors);
      checkClaimStatuses(status, old.spec, errors);
      checkAddresses(status, errors);
      checkStoppedStayStopped(status, old.status ?? {}, old.spec, errors);
    });
  },
});

function checkCondition({ type, observedGeneration }: PodCondition, errors: FieldErrors): void {
  checkName("Type", type, qualifiedNameFault, errors);
  checkNonNegative("observedGeneration", observedGeneration, errors);
}

function checkClaimStatuses({ resourceClaimStatuses }: PodStatus, spec: PodSpec, errors: FieldErrors): void {
  if (!resourceClaimStatuses) return;
  const declared = new Set(spec.resourceClaims?.map(({ name }) => name));
  checkDistinct("resourceClaimStatuses", resourceClaimStatuses, "name", ({ name }) => name, errors);
  errors.each("resourceClaimStatuses", resourceClaimStatuses, ({ name, resourceClaimName }) => {
    if (!declared.has(name)) errors.invalid("name", name, "the Pod's resourceClaims do not have it");
    if (resourceClaimName !== undefined) checkName("name", resourceClaimName, dnsSubdomainFault, errors);
  });
}

function checkAddresses(status: PodStatus, errors: FieldErrors): void {
  if (status.hostIPs && status.hostIPs[0]?.ip !== (status.hostIP ?? "")) {
    errors.invalid("hostIPs[0].ip", status.hostIPs[0]?.ip, "expected the address in hostIP");
  }
  for (const list of ["podIPs", "hostIPs"] as const) {
    const addresses = status[list]?.map(({ ip }) => ip ?? "") ?? [];
    errors.each(list, addresses, checkIp);
    const families = new Set(addresses.map(parseLegacyIp).map((ip) => ip && ipFamily(ip)));
    if (addresses.length > 1 && (addresses.length > 2 || !families.has(4) || !families.has(6))) {
      errors.invalid(list, undefined, "expected at most one IPv4 and one IPv6 address");
    }
  }
}

function checkStoppedStayStopped(status: PodStatus, old: PodStatus, spec: PodSpec, errors: FieldErrors): void {
  const sidecars = new Set(spec.initContainers?.filter(isSidecar).map(({ name }) => name));
  const restarts = ({ name, state }: ContainerStatus): boolean =>
    spec.restartPolicy === "Always" ||
    (spec.restartPolicy === "OnFailure" && state?.terminated?.exitCode !== 0) ||
    sidecars.has(name);

  for (const list of ["containerStatuses", "initContainerStatuses", "ephemeralContainerStatuses"] as const) {
    const live = new Set(status[list]?.filter(({ state }) => !state?.terminated).map(({ name }) => name));
    errors.each(list, old[list], (before) => {
      if (!before.state?.terminated || !live.has(before.name)) return;
      if (list === "ephemeralContainerStatuses" || !restarts(before)) {
        errors.forbidden("state", "this container has terminated, and will not be restarted");
      }
    });
  }
}
