// The server silently drops a field whose feature gate is off, unless the old object already used it.

import type { Container, PodSpec, VolumeProjection } from "../../../schemas/types/core-v1.ts";
import { allContainers, isSidecar } from "../../kube/pods.ts";
import type { Gates } from "../../release/gates.ts";
import { dropDisabled, type GatedFields } from "../checks/disabled.ts";
import type { Server } from "../strategy.ts";
import { httpActionsOf } from "./containers/probes.ts";
import { podAffinityTermsOf } from "./placement/label-keys.ts";

type Holders = (object | undefined)[];

/** Most rows look at the containers, so they are listed once. */
interface Parts {
  readonly spec: PodSpec;
  readonly containers: Container[];
}

/** A feature that takes more to drop than to delete its fields. */
interface GatedFeature {
  isDropped(gates: Gates): boolean;
  /** Asked of the old object, which keeps the feature alive. */
  isUsed(old: Parts): boolean;
  drop(parts: Parts): void;
}

const HOOKS = ["postStart", "preStop"] as const;

const theSpec = ({ spec }: Parts): object[] => [spec];
const spreadsOf = ({ spec }: Parts): object[] => spec.topologySpreadConstraints ?? [];
const partsOf = (spec: PodSpec): Parts => ({ spec, containers: allContainers({ spec }) });

const GATED_FIELDS: readonly GatedFields<Parts>[] = [
  { gate: "EvictionRequestAPI", fields: ["evictionResponders"], holders: theSpec },
  { gate: "GenericWorkload", fields: ["schedulingGroup", "workloadRef"], holders: theSpec },
  { gate: "HostnameOverride", fields: ["hostnameOverride"], holders: theSpec },
  { gate: "PodLevelResources", fields: ["resources"], holders: theSpec },
  { gate: "UserNamespacesSupport", fields: ["hostUsers"], holders: theSpec },
  { gate: "SELinuxChangePolicy", fields: ["seLinuxChangePolicy"], holders: ({ spec }) => [spec.securityContext] },
  {
    gate: "SupplementalGroupsPolicy",
    fields: ["supplementalGroupsPolicy"],
    holders: ({ spec }) => [spec.securityContext],
  },
  { gate: "MatchLabelKeysInPodTopologySpread", fields: ["matchLabelKeys"], holders: spreadsOf },
  { gate: "NodeInclusionPolicyInPodTopologySpread", fields: ["nodeAffinityPolicy"], holders: spreadsOf },
  { gate: "NodeInclusionPolicyInPodTopologySpread", fields: ["nodeTaintsPolicy"], holders: spreadsOf },
  {
    gate: "MatchLabelKeysInPodAffinity",
    fields: ["matchLabelKeys", "mismatchLabelKeys"],
    holders: ({ spec }) => podAffinityTermsOf(spec),
  },

  {
    gate: "AtomicWriteVolumeUserFields",
    fields: ["defaultUser", "user"],
    holders: filesOf,
  },
  { gate: "ClusterTrustBundleProjection", fields: ["clusterTrustBundle"], holders: projectionsOf },
  { gate: "PodCertificateRequest", fields: ["podCertificate"], holders: projectionsOf },
  {
    gate: "EmptyDirVolumeMode",
    fields: ["mode"],
    holders: ({ spec }) => spec.volumes?.map(({ emptyDir }) => emptyDir) ?? [],
  },

  { gate: "InPlacePodVerticalScaling", fields: ["resizePolicy"], holders: ({ containers }) => containers },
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
    holders: ({ spec, containers }) => [spec, ...containers.map(({ resources }) => resources)],
  },
];

const GATED_FEATURES: readonly GatedFeature[] = [
  {
    isDropped: (gates) => !gates.ProcMountType,
    isUsed: ({ containers }) =>
      containers.some(({ securityContext }) => (securityContext?.procMount ?? "Default") !== "Default"),
    drop({ containers }) {
      for (const { securityContext } of containers) {
        if (securityContext?.procMount !== undefined) securityContext.procMount = "Default";
      }
    },
  },
  {
    isDropped: (gates) => !gates.ContainerStopSignals,
    isUsed: ({ containers }) => containers.some(({ lifecycle }) => lifecycle?.stopSignal !== undefined),
    drop: ({ containers }) => containers.forEach(dropStopSignal),
  },
  {
    isDropped: (gates) => !gates.PodLifecycleSleepAction,
    isUsed: ({ containers }) => containers.some(({ lifecycle }) => HOOKS.some((hook) => lifecycle?.[hook]?.sleep)),
    drop: ({ containers }) => containers.forEach(dropSleep),
  },
  {
    isDropped: (gates) => !gates.SidecarContainers,
    isUsed: ({ spec }) => spec.initContainers?.some(isSidecar) ?? false,
    drop({ spec }) {
      for (const container of spec.initContainers ?? []) delete container.restartPolicy;
    },
  },
  {
    isDropped: (gates) => !gates.ImageVolume,
    isUsed: ({ spec }) => spec.volumes?.some(({ image }) => image) ?? false,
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
  const [parts, oldParts] = [partsOf(spec), old && partsOf(old)];
  dropDisabled(GATED_FIELDS, parts, oldParts, gates);
  for (const { isDropped, isUsed, drop } of GATED_FEATURES) {
    if (isDropped(gates) && !(oldParts && isUsed(oldParts))) drop(parts);
  }
}

// Every Pod comes through the next two, and `flatMap` is several times slower than a loop.
function inContainers(holdersIn: (container: Container) => Holders | undefined): (parts: Parts) => Holders {
  return ({ containers }) => {
    const holders: Holders = [];
    for (const container of containers) for (const holder of holdersIn(container) ?? []) holders.push(holder);
    return holders;
  };
}

/** The parts of the volumes that can name the owner of files. */
function filesOf({ spec: { volumes = [] } }: Parts): Holders {
  const holders: Holders = [];
  const add = (source: { items?: object[] } | undefined): void => {
    if (!source) return;
    holders.push(source);
    for (const item of source.items ?? []) holders.push(item);
  };
  for (const { secret, configMap, downwardAPI, projected } of volumes) {
    [secret, configMap, downwardAPI].forEach(add);
    holders.push(projected);
    for (const projection of projected?.sources ?? []) Object.values(projection).forEach(add);
  }
  return holders;
}

function projectionsOf({ spec: { volumes = [] } }: Parts): VolumeProjection[] {
  return volumes.flatMap(({ projected }) => projected?.sources ?? []);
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

function dropRestartRules({ spec, containers }: Parts): void {
  if (!usesRestartRules({ spec, containers })) return;
  const sidecars = new Set(spec.initContainers?.filter(isSidecar));
  for (const container of containers) {
    delete container.restartPolicyRules;
    if (!sidecars.has(container)) delete container.restartPolicy;
  }
}

function usesRestartRules({ spec: { initContainers = [] }, containers }: Parts): boolean {
  // The init containers come first.
  return containers.some(
    (container, index) =>
      container.restartPolicyRules ||
      (container.restartPolicy !== undefined && !(index < initContainers.length && isSidecar(container))),
  );
}

function dropImageVolumes({ spec, containers }: Parts): void {
  const names = new Set(spec.volumes?.filter(({ image }) => image).map(({ name }) => name));
  if (names.size === 0) return;
  spec.volumes = spec.volumes?.filter(({ image }) => !image);
  if (!spec.volumes?.length) delete spec.volumes;
  for (const container of containers) {
    container.volumeMounts = container.volumeMounts?.filter(({ name }) => !names.has(name));
    if (!container.volumeMounts?.length) delete container.volumeMounts;
  }
}
