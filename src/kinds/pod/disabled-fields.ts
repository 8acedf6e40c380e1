// The server silently drops a field whose feature gate is off, unless the old object already used it.

import type { Container, PodSpec, Volume, VolumeProjection } from "../../../schemas/types/core-v1.ts";
import { allContainers, isSidecar } from "../../kube/pods.ts";
import type { Gates } from "../../release/gates.ts";
import { dropDisabled, type GatedFields } from "../checks/disabled.ts";
import type { Server } from "../strategy.ts";
import { httpActionsOf } from "./containers/probes.ts";
import { podAffinityTermsOf } from "./placement/label-keys.ts";

/** A feature that takes more to drop than to delete its fields. */
interface GatedFeature {
  isDropped(gates: Gates): boolean;
  /** Asked of the old object, which keeps the feature alive. */
  isUsed(spec: PodSpec, containers: Container[]): boolean;
  drop(spec: PodSpec, containers: Container[]): void;
}

const HOOKS = ["postStart", "preStop"] as const;

const spreadsOf = (spec: PodSpec): object[] => spec.topologySpreadConstraints ?? [];
const itself = (spec: PodSpec): PodSpec[] => [spec];
const containersOf = (spec: PodSpec): Container[] => allContainers({ spec });

const GATED_FIELDS: readonly GatedFields<PodSpec>[] = [
  { gate: "EvictionRequestAPI", fields: ["evictionResponders"], holders: itself },
  { gate: "GenericWorkload", fields: ["schedulingGroup", "workloadRef"], holders: itself },
  { gate: "HostnameOverride", fields: ["hostnameOverride"], holders: itself },
  { gate: "PodLevelResources", fields: ["resources"], holders: itself },
  { gate: "UserNamespacesSupport", fields: ["hostUsers"], holders: itself },
  { gate: "SELinuxChangePolicy", fields: ["seLinuxChangePolicy"], holders: (spec) => [spec.securityContext] },
  { gate: "SupplementalGroupsPolicy", fields: ["supplementalGroupsPolicy"], holders: (spec) => [spec.securityContext] },
  { gate: "MatchLabelKeysInPodTopologySpread", fields: ["matchLabelKeys"], holders: spreadsOf },
  { gate: "NodeInclusionPolicyInPodTopologySpread", fields: ["nodeAffinityPolicy"], holders: spreadsOf },
  { gate: "NodeInclusionPolicyInPodTopologySpread", fields: ["nodeTaintsPolicy"], holders: spreadsOf },
  { gate: "MatchLabelKeysInPodAffinity", fields: ["matchLabelKeys", "mismatchLabelKeys"], holders: podAffinityTermsOf },

  {
    gate: "AtomicWriteVolumeUserFields",
    fields: ["defaultUser", "user"],
    holders: (spec) => spec.volumes?.flatMap(filesOf) ?? [],
  },
  { gate: "ClusterTrustBundleProjection", fields: ["clusterTrustBundle"], holders: projectionsOf },
  { gate: "PodCertificateRequest", fields: ["podCertificate"], holders: projectionsOf },
  {
    gate: "EmptyDirVolumeMode",
    fields: ["mode"],
    holders: (spec) => spec.volumes?.map(({ emptyDir }) => emptyDir) ?? [],
  },

  { gate: "InPlacePodVerticalScaling", fields: ["resizePolicy"], holders: containersOf },
  {
    gate: "EnvFiles",
    fields: ["fileKeyRef"],
    holders: inContainers(({ env }) => env?.map(({ valueFrom }) => valueFrom)),
  },
  {
    gate: "VolumeBindMountOptions",
    fields: ["bindMountOptions"],
    holders: inContainers(({ volumeMounts }) => volumeMounts),
  },
  {
    gate: "RecursiveReadOnlyMounts",
    fields: ["recursiveReadOnly"],
    holders: inContainers(({ volumeMounts }) => volumeMounts),
  },
  { gate: "H2CContainerProbe", fields: ["protocol"], holders: inContainers(httpActionsOf) },
  {
    gate: "GRPCContainerProbeTLS",
    fields: ["mode"],
    holders: inContainers((each) => [each.livenessProbe?.grpc, each.readinessProbe?.grpc, each.startupProbe?.grpc]),
  },
  {
    gate: "DynamicResourceAllocation",
    fields: ["resourceClaims", "claims"],
    holders: (spec) => [spec, ...containersOf(spec).map(({ resources }) => resources)],
  },
];

const GATED_FEATURES: readonly GatedFeature[] = [
  {
    isDropped: (gates) => !gates.ProcMountType,
    isUsed: (_, containers) =>
      containers.some(({ securityContext }) => (securityContext?.procMount ?? "Default") !== "Default"),
    drop(_, containers) {
      for (const { securityContext } of containers) {
        if (securityContext?.procMount !== undefined) securityContext.procMount = "Default";
      }
    },
  },
  {
    isDropped: (gates) => !gates.ContainerStopSignals,
    isUsed: (_, containers) => containers.some(({ lifecycle }) => lifecycle?.stopSignal !== undefined),
    drop: (_, containers) => containers.forEach(dropStopSignal),
  },
  {
    isDropped: (gates) => !gates.PodLifecycleSleepAction,
    isUsed: (_, containers) => containers.some(({ lifecycle }) => HOOKS.some((hook) => lifecycle?.[hook]?.sleep)),
    drop: (_, containers) => containers.forEach(dropSleep),
  },
  {
    isDropped: (gates) => !gates.SidecarContainers,
    isUsed: ({ initContainers }) => initContainers?.some(isSidecar) ?? false,
    drop({ initContainers = [] }) {
      for (const container of initContainers) delete container.restartPolicy;
    },
  },
  {
    isDropped: (gates) => !gates.ImageVolume,
    isUsed: ({ volumes }) => volumes?.some(({ image }) => image) ?? false,
    drop: dropImageVolumes,
  },
  {
    // Servers from before this gate refuse the values of `restartPolicy` that it hides.
    isDropped: (gates) => !gates.ContainerRestartRules && gates.dropsDisabledRestartPolicy,
    isUsed: usesRestartRules,
    drop: dropRestartRules,
  },
];

export function dropDisabledFields(spec: PodSpec | undefined, old: PodSpec | undefined, { gates }: Server): void {
  if (!spec) return;
  dropDisabled(GATED_FIELDS, spec, old, gates);
  const containers = containersOf(spec);
  for (const { isDropped, isUsed, drop } of GATED_FEATURES) {
    if (isDropped(gates) && !(old && isUsed(old, containersOf(old)))) drop(spec, containers);
  }
}

function inContainers(
  partsOf: (container: Container) => (object | undefined)[] | undefined,
): GatedFields<PodSpec>["holders"] {
  // Every Pod comes through here, and `flatMap` is several times slower.
  return (spec) => {
    const parts: (object | undefined)[] = [];
    for (const container of containersOf(spec)) for (const part of partsOf(container) ?? []) parts.push(part);
    return parts;
  };
}

function projectionsOf({ volumes = [] }: PodSpec): VolumeProjection[] {
  return volumes.flatMap(({ projected }) => projected?.sources ?? []);
}

/** The parts of a volume that can name the owner of files. */
function filesOf({ secret, configMap, downwardAPI, projected }: Volume): (object | undefined)[] {
  const sources = [secret, configMap, downwardAPI, ...(projected?.sources?.flatMap(Object.values) ?? [])];
  return [projected, ...sources, ...sources.flatMap((source) => source?.items ?? [])];
}

function dropStopSignal(container: Container): void {
  if (container.lifecycle?.stopSignal === undefined) return;
  delete container.lifecycle.stopSignal;
  if (Object.keys(container.lifecycle).length === 0) delete container.lifecycle;
}

function dropSleep(container: Container): void {
  const { lifecycle } = container;
  if (!lifecycle) return;
  for (const hook of HOOKS) {
    const handler = lifecycle[hook];
    if (!handler?.sleep) continue;
    delete handler.sleep;
    if (Object.keys(handler).length === 0) delete lifecycle[hook];
  }
  if (Object.keys(lifecycle).length === 0) delete container.lifecycle;
}

function dropRestartRules(spec: PodSpec, containers: Container[]): void {
  if (!usesRestartRules(spec, containers)) return;
  const sidecars = new Set(spec.initContainers?.filter(isSidecar));
  for (const container of containers) {
    delete container.restartPolicyRules;
    if (!sidecars.has(container)) delete container.restartPolicy;
  }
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
  if (names.size === 0) return;
  spec.volumes = spec.volumes?.filter(({ image }) => !image);
  if (!spec.volumes?.length) delete spec.volumes;
  for (const container of containers) {
    container.volumeMounts = container.volumeMounts?.filter(({ name }) => !names.has(name));
    if (!container.volumeMounts?.length) delete container.volumeMounts;
  }
}
