// The server silently drops a field whose feature gate is off, unless the old object already used it.

import type { Container, PodSpec } from "../../../schemas/types/core-v1.ts";
import { allContainers, isSidecar } from "../../kube/pods.ts";
import type { Gate } from "../../release/gates.ts";
import type { Server } from "../strategy.ts";

interface GatedField {
  readonly gate: Gate;
  isUsed(spec: PodSpec, containers: Container[]): boolean;
  drop(spec: PodSpec, containers: Container[]): void;
}

const GATED_FIELDS: readonly GatedField[] = [
  inSpec("UserNamespacesSupport", "hostUsers"),
  inSpec("PodLevelResources", "resources"),
  inSpec("HostnameOverride", "hostnameOverride"),
  inSecurityContext("SupplementalGroupsPolicy", "supplementalGroupsPolicy"),
  inSecurityContext("SELinuxChangePolicy", "seLinuxChangePolicy"),
  inProjections("ClusterTrustBundleProjection", "clusterTrustBundle"),
  inProjections("PodCertificateRequest", "podCertificate"),
  inContainers("InPlacePodVerticalScaling", {
    isUsed: ({ resizePolicy }) => resizePolicy !== undefined,
    drop: (container) => delete container.resizePolicy,
  }),
  inContainers("ProcMountType", {
    isUsed: ({ securityContext }) => (securityContext?.procMount ?? "Default") !== "Default",
    drop({ securityContext }) {
      if (securityContext?.procMount !== undefined) securityContext.procMount = "Default";
    },
  }),
  inContainers("ContainerStopSignals", {
    isUsed: ({ lifecycle }) => lifecycle?.stopSignal !== undefined,
    drop(container) {
      if (container.lifecycle?.stopSignal === undefined) return;
      delete container.lifecycle.stopSignal;
      if (Object.keys(container.lifecycle).length === 0) delete container.lifecycle;
    },
  }),
  inContainers("EnvFiles", {
    isUsed: ({ env }) => env?.some(({ valueFrom }) => valueFrom?.fileKeyRef) ?? false,
    drop({ env = [] }) {
      for (const { valueFrom } of env) delete valueFrom?.fileKeyRef;
    },
  }),
  {
    gate: "DynamicResourceAllocation",
    isUsed: (spec, containers) => Boolean(spec.resourceClaims || containers.some(({ resources }) => resources?.claims)),
    drop(spec, containers) {
      delete spec.resourceClaims;
      for (const { resources } of containers) delete resources?.claims;
    },
  },
  {
    gate: "ImageVolume",
    isUsed: ({ volumes }) => volumes?.some(({ image }) => image) ?? false,
    drop: dropImageVolumes,
  },
];

/** This gate came in 1.34. Older servers refuse the values of `restartPolicy` that it hides. */
const RESTART_RULES: GatedField = {
  gate: "ContainerRestartRules",
  isUsed: usesRestartRules,
  drop(spec, containers) {
    const sidecars = new Set(spec.initContainers?.filter(isSidecar));
    for (const container of containers) {
      delete container.restartPolicyRules;
      if (!sidecars.has(container)) delete container.restartPolicy;
    }
  },
};

export function dropDisabledFields(spec: PodSpec | undefined, old: PodSpec | undefined, { gates }: Server): void {
  if (!spec) return;
  const containers = allContainers({ spec });
  const dropIfDisabled = (field: GatedField): void => {
    if (gates[field.gate] || !field.isUsed(spec, containers)) return;
    if (!old || !field.isUsed(old, allContainers({ spec: old }))) field.drop(spec, containers);
  };
  GATED_FIELDS.forEach(dropIfDisabled);
  if (gates.dropsDisabledRestartPolicy) dropIfDisabled(RESTART_RULES);
}

function usesRestartRules({ initContainers = [] }: PodSpec, containers: Container[]): boolean {
  // The init containers come first.
  return containers.some(
    (container, index) =>
      container.restartPolicyRules ||
      (container.restartPolicy !== undefined && !(index < initContainers.length && isSidecar(container))),
  );
}

function dropImageVolumes(spec: PodSpec, containers: Container[]): void {
  const names = new Set(spec.volumes?.filter(({ image }) => image).map(({ name }) => name));
  spec.volumes = spec.volumes?.filter(({ image }) => !image);
  if (!spec.volumes?.length) delete spec.volumes;
  for (const container of containers) {
    container.volumeMounts = container.volumeMounts?.filter(({ name }) => !names.has(name));
    if (!container.volumeMounts?.length) delete container.volumeMounts;
  }
}

function inSpec(gate: Gate, field: "hostUsers" | "resources" | "hostnameOverride"): GatedField {
  return { gate, isUsed: (spec) => spec[field] !== undefined, drop: (spec) => delete spec[field] };
}

function inSecurityContext(gate: Gate, field: "supplementalGroupsPolicy" | "seLinuxChangePolicy"): GatedField {
  return {
    gate,
    isUsed: ({ securityContext }) => securityContext?.[field] !== undefined,
    drop: ({ securityContext }) => delete securityContext?.[field],
  };
}

function inProjections(gate: Gate, field: "clusterTrustBundle" | "podCertificate"): GatedField {
  return {
    gate,
    isUsed: ({ volumes }) => volumes?.some(({ projected }) => projected?.sources?.some((each) => each[field])) ?? false,
    drop({ volumes = [] }) {
      for (const source of volumes.flatMap(({ projected }) => projected?.sources ?? [])) delete source[field];
    },
  };
}

function inContainers(
  gate: Gate,
  { isUsed, drop }: { isUsed(container: Container): boolean; drop(container: Container): void },
): GatedField {
  return {
    gate,
    isUsed: (_, containers) => containers.some(isUsed),
    drop: (_, containers) => containers.forEach(drop),
  };
}
