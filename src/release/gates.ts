/** For a feature that no known release has on by default. */
const OFF = Number.POSITIVE_INFINITY;

/** The first minor version in which each gate is on. */
const FIRST_ON = {
  // Kubernetes' feature gates, under its own names.
  ClusterTrustBundleProjection: 35,
  ContainerRestartRules: 35,
  ContainerStopSignals: 35,
  CoordinatedLeaderElection: 35,
  CrossNamespaceVolumeDataSource: OFF,
  DeploymentReplicaSetTerminatingReplicas: 35,
  DRAConsumableCapacity: 35,
  DRAExtendedResource: 35,
  DRAPartitionableDevices: 35,
  DynamicResourceAllocation: 34,
  EnvFiles: 35,
  HostnameOverride: 35,
  HPAConfigurableTolerance: 35,
  ImageVolume: 35,
  InPlacePodVerticalScaling: 33,
  JobManagedBy: 32,
  MatchLabelKeysInPodTopologySpreadSelectorMerge: 34,
  MaxUnavailableStatefulSet: 35,
  MutableCSINodeAllocatableCount: 35,
  PodCertificateRequest: 35,
  PodLevelResources: 34,
  PodLifecycleSleepActionAllowZero: 33,
  PodObservedGenerationTracking: 34,
  PreferSameTrafficDistribution: 34,
  ProcMountType: 33,
  RecoverVolumeExpansionFailure: 32,
  RelaxedDNSSearchValidation: 33,
  RelaxedEnvironmentVariableValidation: 32,
  ResourceHealthStatus: 35,
  SELinuxChangePolicy: 33,
  SELinuxMount: 35,
  SupplementalGroupsPolicy: 33,
  UserNamespacesSupport: 33,
  VolumeAttributesClass: 34,

  // Changes that came without a feature gate, so that no cluster can choose. They start in lower case.
  allowsMemoryLimitDecrease: 34,
  allowsRepeatedPodCidrs: 33,
  checksAutoscalerApiVersions: 34,
  checksNodeAffinityValues: 33,
  checksStatefulSetServiceName: 33,
  checksStatefulSetTemplates: 34,
  countsPodGeneration: 33,
  defaultsCronJobFailurePolicy: 34,
  dropsDisabledPodStatus: 33,
  dropsDisabledRestartPolicy: 34,
  fixesQosClassInStatus: 32,
  forbidsDevicesInUserNamespaces: 34,
  hasMutableRevisionHistoryLimit: 33,
  hasVolumeAttributesQuotaScope: 33,
  keepsUnchangedAddresses: 33,
  reportsConditionsUnderStatus: 33,
  reportsNodeDriversUnderSpec: 33,
  resetsClaimMetadataInStatus: 35,
  resetsMetadataInStatus: 36,
  stopsWritingAppArmorAnnotations: 34,
  wantsCanonicalEndpointAddresses: 33,
} as const;

export type Gate = keyof typeof FIRST_ON;

/** All that makes one server's rules differ from another's. A rule asks a gate, never the version. */
export type Gates = Readonly<Record<Gate, boolean>>;

export function defaultGates(minor: number): Gates {
  return Object.fromEntries(Object.entries(FIRST_ON).map(([gate, first]) => [gate, minor >= first])) as Gates;
}
