import { UNGATED_CHANGES } from "./changes.ts";

/** The minor versions in which a gate reached each stage. What was so before 1.31 has 31, or 0 for `on`. */
interface Stages {
  readonly alpha?: number;
  /** Only if that came before `on`. */
  readonly beta?: number;
  /** On by default. */
  readonly on?: number;
  readonly stable?: number;
  /** Only for a gate that went without ever being on. */
  readonly removed?: number;
}

/** The feature gates that change Postern's answers, under Kubernetes' own names. */
const FEATURE_GATES = {
  AllowServiceLBStatusOnNonLB: {},
  AllowUnsafeMalformedObjectDeletion: { alpha: 32 },
  AnyVolumeDataSource: { on: 0, stable: 33 },
  AtomicWriteVolumeUserFields: { alpha: 37 },
  AuthorizeWithSelectors: { alpha: 31, on: 32, stable: 34 },
  ClearingNominatedNodeNameAfterBinding: { alpha: 34, on: 35 },
  ClusterTrustBundleProjection: { alpha: 31, beta: 33, on: 37 },
  ContainerRestartRules: { alpha: 34, on: 35 },
  ContainerStopSignals: { alpha: 33 },
  CoordinatedLeaderElection: { alpha: 31, beta: 33 },
  CRDValidationRatcheting: { on: 0, stable: 33 },
  CrossNamespaceVolumeDataSource: { alpha: 31 },
  CSIServiceAccountTokenSecrets: { on: 35, stable: 36 },
  CSIVolumeHealth: { alpha: 31 },
  CustomResourceFieldSelectors: { on: 0, stable: 32 },
  DeploymentReplicaSetTerminatingReplicas: { alpha: 33, on: 35 },
  DRAAdminAccess: { alpha: 32, on: 34, stable: 36 },
  DRAConsumableCapacity: { alpha: 34, on: 36 },
  DRADeviceBindingConditions: { alpha: 34, on: 36 },
  DRADeviceTaints: { alpha: 33, on: 36 },
  DRAExtendedResource: { alpha: 34, on: 36 },
  DRAFractionalCapacityRange: { on: 37 },
  DRAListTypeAttributes: { alpha: 36 },
  DRANodeAllocatableResources: { alpha: 36 },
  DRAOptionalNodeOperations: { alpha: 37 },
  DRAPartitionableDevices: { alpha: 33, on: 36 },
  DRAPartitionableDevicesType: { alpha: 37 },
  DRAPrioritizedList: { alpha: 33, on: 34, stable: 36 },
  DRAResourceClaimDeviceStatus: { alpha: 32, on: 33 },
  DynamicResourceAllocation: { alpha: 31, beta: 32, on: 34, stable: 34 },
  EmptyDirVolumeMode: { alpha: 37 },
  EnvFiles: { alpha: 34, on: 35 },
  EvictionRequestAPI: { alpha: 37 },
  GenericWorkload: { alpha: 35 },
  GRPCContainerProbeTLS: { alpha: 37 },
  H2CContainerProbe: { alpha: 37 },
  HostnameOverride: { alpha: 34, on: 35 },
  HPAConfigurableTolerance: { alpha: 33, on: 35 },
  HPAGeneration: { on: 37 },
  HPAScaleToZero: { alpha: 31, on: 37 },
  ImageVolume: { alpha: 31, beta: 33, on: 35, stable: 36 },
  ImageVolumeWithDigest: { alpha: 36 },
  InPlacePodLevelResourcesVerticalScaling: { alpha: 35, on: 36 },
  InPlacePodVerticalScaling: { alpha: 31, on: 33, stable: 35 },
  InPlacePodVerticalScalingInitContainers: { on: 36 },
  InPlacePodVerticalScalingSchedulerPreemption: { alpha: 37 },
  JobBackoffLimitPerIndex: { on: 0, stable: 33 },
  JobManagedBy: { alpha: 31, on: 32, stable: 35 },
  JobPodReplacementPolicy: { on: 0, stable: 34 },
  JobSuccessPolicy: { on: 0, stable: 33 },
  LoadBalancerIPMode: { on: 0, stable: 32 },
  ManifestBasedAdmissionControlConfig: { alpha: 36, on: 37 },
  MatchLabelKeysInPodAffinity: { on: 0, stable: 33 },
  MatchLabelKeysInPodTopologySpread: { on: 0 },
  MatchLabelKeysInPodTopologySpreadSelectorMerge: { on: 34 },
  MaxUnavailableStatefulSet: { alpha: 31, beta: 35, on: 37 },
  MutableCSINodeAllocatableCount: { alpha: 33, beta: 34, on: 35, stable: 36 },
  MutablePodResourcesForSuspendedJobs: { alpha: 35, on: 36 },
  MutablePVNodeAffinity: { alpha: 35 },
  MutableSchedulingDirectivesForSuspendedJobs: { alpha: 35, on: 36 },
  NodeDeclaredFeatures: { alpha: 35, on: 36 },
  NodeInclusionPolicyInPodTopologySpread: { on: 0, stable: 33 },
  OrderedNamespaceDeletion: { beta: 31, on: 33, stable: 34 },
  PodCertificateRequest: { alpha: 34, beta: 35, on: 37 },
  PodDeletionCost: { on: 0 },
  PodLevelResources: { alpha: 32, on: 34 },
  PodLevelResourcesFixDefaulting: { on: 37 },
  PodLifecycleSleepAction: { on: 0, stable: 34 },
  PodLifecycleSleepActionAllowZero: { alpha: 32, on: 33, stable: 34 },
  PodObservedGenerationTracking: { alpha: 33, on: 34, stable: 35 },
  PodTopologyLabelsAdmission: { alpha: 33, on: 35 },
  PreferSameTrafficDistribution: { alpha: 33, on: 34, stable: 35 },
  ProcMountType: { beta: 31, on: 33, stable: 36 },
  RecoverVolumeExpansionFailure: { alpha: 31, on: 32, stable: 34 },
  RecursiveReadOnlyMounts: { on: 0, stable: 33 },
  RelaxedDNSSearchValidation: { alpha: 32, on: 33, stable: 34 },
  RelaxedEnvironmentVariableValidation: { alpha: 31, on: 32, stable: 34 },
  RelaxedServiceNameValidation: { alpha: 34, on: 36 },
  ResourceHealthStatus: { alpha: 31, on: 36 },
  ResourceHealthStatusMessage: { on: 36 },
  RestartAllContainersOnContainerExits: { alpha: 35, on: 36 },
  SELinuxChangePolicy: { alpha: 32, on: 33, stable: 36 },
  SELinuxMount: { alpha: 31, beta: 33, on: 37 },
  SELinuxMountReadWriteOncePod: { on: 0, stable: 36 },
  ServiceCIDRStatusFieldWiping: { on: 36, stable: 36 },
  ServiceTrafficDistribution: { on: 0, stable: 33 },
  SidecarContainers: { on: 0, stable: 33 },
  StatefulSetAutoDeletePVC: { on: 0, stable: 32 },
  StatefulSetRecreateStrategy: { alpha: 37 },
  StrictIPCIDRValidation: { alpha: 33, on: 36 },
  SupplementalGroupsPolicy: { alpha: 31, on: 33, stable: 35 },
  TaintTolerationComparisonOperators: { alpha: 35 },
  TokenRequestServiceAccountUIDValidation: { on: 34 },
  TopologyAwareHints: { on: 0, stable: 33 },
  UserNamespacesHostNetworkSupport: { alpha: 35 },
  UserNamespacesPodSecurityStandards: { alpha: 31, removed: 35 },
  UserNamespacesSupport: { beta: 31, on: 33, stable: 36 },
  VolumeAttributesClass: { beta: 31, on: 34, stable: 34 },
  VolumeBindMountOptions: { alpha: 37 },
  VolumeLimitScaling: { alpha: 35, on: 37 },
  WorkloadWithJob: { alpha: 36 },
} satisfies Record<string, Stages>;

export type Gate = keyof typeof FEATURE_GATES | keyof typeof UNGATED_CHANGES;

/** All that makes one server's rules differ from another's. A rule asks a gate, never the version. */
export type Gates = Readonly<Record<Gate, boolean>>;

/** What a cluster sets with `--feature-gates`, by Kubernetes' names. */
export type FeatureGates = { readonly [name: string]: boolean };

export function gatesOf(minor: number, chosen: FeatureGates): Gates {
  if (Object.keys(chosen).length > 0) return listGates(minor, chosen);
  return (defaultGates[minor] ??= listGates(minor, {}));
}

/** By minor version, so that a thousand clusters share one. */
const defaultGates: Record<number, Gates> = {};

function listGates(minor: number, chosen: FeatureGates): Gates {
  const entries = [
    ...Object.entries(FEATURE_GATES).map(([gate, stages]) => [gate, chosen[gate] ?? isOn(stages, minor, chosen)]),
    ...Object.entries(UNGATED_CHANGES).map(([change, first]) => [change, minor >= first]),
  ];
  return Object.freeze(Object.fromEntries(entries)) as Gates;
}

/** For a gate that is not named itself. */
function isOn({ alpha, on, beta = on, stable, removed }: Stages, minor: number, chosen: FeatureGates): boolean {
  const hasReached = (stage: number | undefined): boolean => stage !== undefined && minor >= stage;
  if (hasReached(removed)) return false;
  if (hasReached(stable)) return true;
  if (hasReached(beta)) return chosen.AllBeta ?? hasReached(on);
  return hasReached(alpha) && chosen.AllAlpha === true;
}
