// Gates that are off by default, for servers that have them all on. A real 1.34 server can be started that way.
const OFF_BY_DEFAULT = {
  34: `ClusterTrustBundle ClusterTrustBundleProjection ContainerRestartRules ContainerStopSignals
    CoordinatedLeaderElection CrossNamespaceVolumeDataSource DeploymentReplicaSetTerminatingReplicas
    DRAConsumableCapacity DRADeviceBindingConditions DRADeviceTaints DRAExtendedResource DRAPartitionableDevices
    EnvFiles HostnameOverride HPAConfigurableTolerance HPAScaleToZero ImageVolume MaxUnavailableStatefulSet
    MutableCSINodeAllocatableCount PodCertificateRequest RelaxedServiceNameValidation ResourceHealthStatus
    SELinuxMount StrictIPCIDRValidation`,
  37: `AtomicWriteVolumeUserFields ContainerStopSignals CoordinatedLeaderElection CrossNamespaceVolumeDataSource
    DRAListTypeAttributes EmptyDirVolumeMode EvictionRequestAPI GenericWorkload GRPCContainerProbeTLS H2CContainerProbe
    MutablePVNodeAffinity StatefulSetRecreateStrategy TaintTolerationComparisonOperators
    UserNamespacesHostNetworkSupport VolumeBindMountOptions`,
};

export function allGatesOn(minor: number): Record<string, boolean> {
  return Object.fromEntries(OFF_BY_DEFAULT[minor].split(/\s+/).map((name) => [name, true]));
}

export function gateFlags(gates: Record<string, boolean>, version = "1.34"): string[] {
  const leases = { "1.31": "v1alpha1", "1.32": "v1alpha2" }[version] ?? "v1beta1";
  return [
    `--feature-gates=${Object.entries(gates).map((gate) => gate.join("="))}`,
    // With CoordinatedLeaderElection, a server is not ready until it can list LeaseCandidates.
    `--runtime-config=coordination.k8s.io/${leases}=true`,
  ];
}
