// The names of all of Kubernetes' feature gates, also those that change nothing in admission. Loaded only to check them.

/** What one release did to the gates of the release before. Each entry is a list of names, with spaces between them. */
interface GateChanges {
  readonly added: string;
  /** These can no longer be turned off. */
  readonly lockedOn: string;
  /** These can no longer be turned on. */
  readonly lockedOff?: string;
  readonly removed?: string;
}

/** By minor version. The first has all the gates that it knew. */
export const GATE_HISTORY: Readonly<Record<number, GateChanges>> = {
  31: {
    added: `
      AdmissionWebhookMatchConditions AggregatedDiscoveryEndpoint AllowDNSOnlyNodeCSR
      AllowInsecureKubeletCertificateSigningRequests AllowServiceLBStatusOnNonLB AnonymousAuthConfigurableEndpoints
      AnyVolumeDataSource APIListChunking APIResponseCompression APIServerIdentity APIServerTracing
      APIServingWithRoutine AppArmor AppArmorFields AuthorizeNodeWithSelectors AuthorizeWithSelectors
      CloudControllerManagerWebhook CloudDualStackNodeIPs ClusterTrustBundle ClusterTrustBundleProjection
      ComponentSLIs ConcurrentWatchObjectDecode ConsistentListFromCache ContainerCheckpoint ContextualLogging
      CoordinatedLeaderElection CPUManager CPUManagerPolicyAlphaOptions CPUManagerPolicyBetaOptions
      CPUManagerPolicyOptions CRDValidationRatcheting CronJobsScheduledAnnotation CrossNamespaceVolumeDataSource
      CSIMigrationPortworx CSIVolumeHealth CustomCPUCFSQuotaPeriod CustomResourceFieldSelectors DevicePluginCDIDevices
      DisableAllocatorDualWrite DisableCloudProviders DisableKubeletCloudCredentialProviders
      DisableNodeKubeProxyVersion DRAControlPlaneController DynamicResourceAllocation EfficientWatchResumption
      ElasticIndexedJob EventedPLEG ExecProbeTimeout GracefulNodeShutdown GracefulNodeShutdownBasedOnPodPriority
      HonorPVReclaimPolicy HPAContainerMetrics HPAScaleToZero ImageMaximumGCAge ImageVolume InformerResourceVersion
      InPlacePodVerticalScaling InTreePluginPortworxUnregister JobBackoffLimitPerIndex JobManagedBy
      JobPodFailurePolicy JobPodReplacementPolicy JobSuccessPolicy KMSv1 KMSv2 KMSv2KDF KubeletCgroupDriverFromCRI
      KubeletInUserNamespace KubeletPodResourcesDynamicResources KubeletPodResourcesGet KubeletSeparateDiskGC
      KubeletTracing KubeProxyDrainingTerminatingNodes LegacyServiceAccountTokenCleanUp LoadBalancerIPMode
      LocalStorageCapacityIsolationFSQuotaMonitoring LogarithmicScaleDown LoggingAlphaOptions LoggingBetaOptions
      MatchLabelKeysInPodAffinity MatchLabelKeysInPodTopologySpread MaxUnavailableStatefulSet MemoryManager MemoryQoS
      MinDomainsInPodTopologySpread MultiCIDRServiceAllocator MutatingAdmissionPolicy NewVolumeManagerReconstruction
      NFTablesProxyMode NodeInclusionPolicyInPodTopologySpread NodeLogQuery NodeOutOfServiceVolumeDetach NodeSwap
      OpenAPIEnums OrderedNamespaceDeletion PDBUnhealthyPodEvictionPolicy PersistentVolumeLastPhaseTransitionTime
      PodAndContainerStatsFromCRI PodDeletionCost PodDisruptionConditions PodHostIPs PodIndexLabel
      PodLifecycleSleepAction PodReadyToStartContainersCondition PodSchedulingReadiness PortForwardWebsockets
      ProcMountType QOSReserved RecoverVolumeExpansionFailure RecursiveReadOnlyMounts
      RelaxedEnvironmentVariableValidation ReloadKubeletServerCertificateFile RemainingItemCount
      ResilientWatchCacheInitialization ResourceHealthStatus RetryGenerateName RotateKubeletServerCertificate
      RuntimeClassInImageCriApi SchedulerQueueingHints SELinuxMount SELinuxMountReadWriteOncePod SeparateCacheWatchRPC
      SeparateTaintEvictionController ServerSideApply ServerSideFieldValidation ServiceAccountTokenJTI
      ServiceAccountTokenNodeBinding ServiceAccountTokenNodeBindingValidation ServiceAccountTokenPodNodeInfo
      ServiceTrafficDistribution SidecarContainers SizeMemoryBackedVolumes StableLoadBalancerNodeSet
      StatefulSetAutoDeletePVC StatefulSetStartOrdinal StorageNamespaceIndex StorageVersionAPI StorageVersionHash
      StorageVersionMigrator StreamingCollectionEncodingToJSON StreamingCollectionEncodingToProtobuf
      StrictCostEnforcementForVAP StrictCostEnforcementForWebhooks StructuredAuthenticationConfiguration
      StructuredAuthorizationConfiguration SupplementalGroupsPolicy TopologyAwareHints
      TopologyManagerPolicyAlphaOptions TopologyManagerPolicyBetaOptions TopologyManagerPolicyOptions
      TranslateStreamCloseWebsocketRequests UnauthenticatedHTTP2DOSMitigation UnknownVersionInteroperabilityProxy
      UserNamespacesPodSecurityStandards UserNamespacesSupport ValidatingAdmissionPolicy VolumeAttributesClass
      VolumeCapacityPriority WatchBookmark WatchCacheInitializationPostStartHook
      WatchFromStorageWithoutResourceVersion WatchList WatchListClient WindowsHostNetwork WinDSR WinOverlay
      ZeroLimitedNominalConcurrencyShares`,
    lockedOn: `
      AdmissionWebhookMatchConditions AggregatedDiscoveryEndpoint APIListChunking AppArmor AppArmorFields
      CloudDualStackNodeIPs CPUManager DevicePluginCDIDevices DisableCloudProviders
      DisableKubeletCloudCredentialProviders EfficientWatchResumption ElasticIndexedJob HPAContainerMetrics
      JobPodFailurePolicy KMSv2 KMSv2KDF KubeProxyDrainingTerminatingNodes LegacyServiceAccountTokenCleanUp
      LogarithmicScaleDown MinDomainsInPodTopologySpread NewVolumeManagerReconstruction NodeOutOfServiceVolumeDetach
      PDBUnhealthyPodEvictionPolicy PersistentVolumeLastPhaseTransitionTime PodDisruptionConditions PodHostIPs
      PodSchedulingReadiness RemainingItemCount ServerSideApply ServerSideFieldValidation StableLoadBalancerNodeSet
      StatefulSetStartOrdinal ValidatingAdmissionPolicy WatchBookmark ZeroLimitedNominalConcurrencyShares`,
  },
  32: {
    added: `
      AllowOverwriteTerminationGracePeriodSeconds AllowUnsafeMalformedObjectDeletion BtreeWatchCache
      CBORServingAndStorage ClientsAllowCBOR ClientsPreferCBOR ComponentFlagz ComponentStatusz DRAAdminAccess
      DRAResourceClaimDeviceStatus ExternalServiceAccountTokenSigner InPlacePodVerticalScalingAllocatedStatus
      InPlacePodVerticalScalingExclusiveCPUs KubeletCrashLoopBackOffMax KubeletFineGrainedAuthz
      KubeletRegistrationGetOnExistsOnly PodLevelResources PodLifecycleSleepActionAllowZero PodLogsQuerySplitStreams
      RelaxedDNSSearchValidation RemoteRequestHeaderUID SchedulerAsyncPreemption SELinuxChangePolicy
      ServiceAccountNodeAudienceRestriction SystemdWatchdog WindowsCPUAndMemoryAffinity WindowsGracefulNodeShutdown`,
    lockedOn: `
      ComponentSLIs CronJobsScheduledAnnotation CustomResourceFieldSelectors LoadBalancerIPMode MemoryManager
      PodIndexLabel RetryGenerateName ServiceAccountTokenJTI ServiceAccountTokenNodeBindingValidation
      ServiceAccountTokenPodNodeInfo SizeMemoryBackedVolumes StatefulSetAutoDeletePVC StrictCostEnforcementForVAP
      StrictCostEnforcementForWebhooks StructuredAuthorizationConfiguration`,
    lockedOff: "AllowServiceLBStatusOnNonLB",
    removed: `
      CloudDualStackNodeIPs DRAControlPlaneController HPAContainerMetrics KMSv2 KMSv2KDF
      LegacyServiceAccountTokenCleanUp MinDomainsInPodTopologySpread NewVolumeManagerReconstruction
      NodeOutOfServiceVolumeDetach PodHostIPs ServerSideApply ServerSideFieldValidation StableLoadBalancerNodeSet
      ValidatingAdmissionPolicy ZeroLimitedNominalConcurrencyShares`,
  },
  33: {
    added: `
      AggregatedDiscoveryRemoveBetaType AllowParsingUserUIDFromCertAuth ContainerStopSignals DeclarativeValidation
      DeclarativeValidationTakeover DeploymentReplicaSetTerminatingReplicas DisableCPUQuotaWithExclusiveCPUs
      DRADeviceTaints DRAPartitionableDevices DRAPrioritizedList GitRepoVolumeDriver HPAConfigurableTolerance
      InOrderInformers KubeletEnsureSecretPulledImages KubeletPSI KubeletServiceAccountTokenForCredentialProviders
      LegacySidecarContainers ListFromCacheSnapshot MutableCSINodeAllocatableCount PodObservedGenerationTracking
      PodTopologyLabelsAdmission PreferSameTrafficDistribution ReduceDefaultCrashLoopBackOffDecay
      SchedulerPopFromBackoffQ StorageCapacityScoring StrictIPCIDRValidation`,
    lockedOn: `
      AnyVolumeDataSource BtreeWatchCache CPUManagerPolicyOptions CRDValidationRatcheting CSIMigrationPortworx
      HonorPVReclaimPolicy JobBackoffLimitPerIndex JobSuccessPolicy MatchLabelKeysInPodAffinity NFTablesProxyMode
      NodeInclusionPolicyInPodTopologySpread RecursiveReadOnlyMounts ServiceAccountTokenNodeBinding
      ServiceTrafficDistribution SidecarContainers TopologyAwareHints`,
    lockedOff: "WatchFromStorageWithoutResourceVersion",
    removed: `
      AdmissionWebhookMatchConditions AggregatedDiscoveryEndpoint APIListChunking AppArmor AppArmorFields CPUManager
      DisableCloudProviders DisableKubeletCloudCredentialProviders EfficientWatchResumption JobPodFailurePolicy
      KubeProxyDrainingTerminatingNodes PDBUnhealthyPodEvictionPolicy PersistentVolumeLastPhaseTransitionTime
      RemainingItemCount VolumeCapacityPriority WatchBookmark`,
  },
  34: {
    added: `
      ClearingNominatedNodeNameAfterBinding ContainerRestartRules DetectCacheInconsistency DRAConsumableCapacity
      DRADeviceBindingConditions DRAExtendedResource DRASchedulerFilterTimeout EnvFiles HostnameOverride
      InPlacePodVerticalScalingExclusiveMemory KubeletPodResourcesListUseActivePods
      MatchLabelKeysInPodTopologySpreadSelectorMerge NominatedNodeNameForExpectation PodCertificateRequest
      PreventStaticPodAPIReferences ProbeHostPodSecurityStandards RelaxedServiceNameValidation SchedulerAsyncAPICalls
      SizeBasedListCostEstimate StatefulSetSemanticRevisionComparison
      StructuredAuthenticationConfigurationEgressSelector TokenRequestServiceAccountUIDValidation`,
    lockedOn: `
      AnonymousAuthConfigurableEndpoints APIServerTracing AuthorizeNodeWithSelectors AuthorizeWithSelectors
      ConsistentListFromCache JobPodReplacementPolicy KubeletCgroupDriverFromCRI KubeletTracing
      MultiCIDRServiceAllocator NodeSwap OrderedNamespaceDeletion PodLifecycleSleepAction
      PodLifecycleSleepActionAllowZero ProbeHostPodSecurityStandards RecoverVolumeExpansionFailure
      RelaxedDNSSearchValidation RelaxedEnvironmentVariableValidation ResilientWatchCacheInitialization
      SchedulerQueueingHints SeparateTaintEvictionController StreamingCollectionEncodingToJSON
      StreamingCollectionEncodingToProtobuf StructuredAuthenticationConfiguration WinDSR WinOverlay`,
    removed: `
      DevicePluginCDIDevices ElasticIndexedJob LegacySidecarContainers PodDisruptionConditions StatefulSetStartOrdinal`,
  },
  35: {
    added: `
      AuthorizePodWebsocketUpgradeCreatePermission ChangeContainerStatusOnKubeletRestart
      CloudControllerManagerWatchBasedRoutesReconciliation ConstrainedImpersonation CRDObservedGenerationTracking
      CSIServiceAccountTokenSecrets DRADeviceTaintRules GangScheduling GenericWorkload InOrderInformersBatchProcess
      InPlacePodLevelResourcesVerticalScaling MutablePodResourcesForSuspendedJobs MutablePVNodeAffinity
      MutableSchedulingDirectivesForSuspendedJobs NodeDeclaredFeatures OpportunisticBatching
      RestartAllContainersOnContainerExits StructuredAuthenticationConfigurationJWKSMetrics
      TaintTolerationComparisonOperators UserNamespacesHostNetworkSupport VolumeLimitScaling`,
    lockedOn: `
      AggregatedDiscoveryRemoveBetaType DisableAllocatorDualWrite DynamicResourceAllocation ExecProbeTimeout
      ImageMaximumGCAge InPlacePodVerticalScaling JobManagedBy PodObservedGenerationTracking
      PreferSameTrafficDistribution SupplementalGroupsPolicy SystemdWatchdog`,
    lockedOff: "AllowOverwriteTerminationGracePeriodSeconds",
    removed: `
      AllowServiceLBStatusOnNonLB ComponentSLIs CronJobsScheduledAnnotation LoadBalancerIPMode PodIndexLabel
      ProbeHostPodSecurityStandards SizeMemoryBackedVolumes StatefulSetAutoDeletePVC StrictCostEnforcementForVAP
      StrictCostEnforcementForWebhooks UserNamespacesPodSecurityStandards`,
  },
  36: {
    added: `
      AllowServiceExternalIPs AtomicFIFO ClientsAllowCARotation ClientsAllowTLSCacheGC
      ControllerManagerReleaseLeaderElectionLockOnExit CRIListStreaming DeclarativeValidationBeta
      DRAListTypeAttributes DRANodeAllocatableResources DRAResourceClaimGranularStatusAuthorization
      DRAResourcePoolStatus DRAWorkloadResourceClaims ExtendWebSocketsToKubelet ImageVolumeWithDigest
      InPlacePodVerticalScalingInitContainers ManifestBasedAdmissionControlConfig NativeHistograms
      PersistentVolumeClaimUnusedSinceTime PLEGOnDemandRelist PodLevelResourceManagers PodsAPI
      ReloadKubeletClientCAFile ResourceHealthStatusMessage ServiceCIDRStatusFieldWiping ShardedListAndWatch
      StaleControllerConsistencyDaemonSet StaleControllerConsistencyJob StaleControllerConsistencyReplicaSet
      StaleControllerConsistencyStatefulSet TopologyAwareWorkloadScheduling UnlockWhileProcessingFIFO
      WorkloadAwarePreemption WorkloadWithJob`,
    lockedOn: `
      CSIServiceAccountTokenSecrets DeclarativeValidation DisableNodeKubeProxyVersion DRAAdminAccess
      ExternalServiceAccountTokenSigner ImageVolume InOrderInformers KubeletFineGrainedAuthz
      KubeletPodResourcesDynamicResources KubeletPodResourcesGet KubeletPSI MutableCSINodeAllocatableCount
      NodeLogQuery ProcMountType SELinuxChangePolicy SELinuxMountReadWriteOncePod TopologyManagerPolicyOptions
      UserNamespacesSupport VolumeAttributesClass`,
    lockedOff: "GitRepoVolumeDriver SeparateCacheWatchRPC",
    removed: `
      CSIMigrationPortworx HonorPVReclaimPolicy InPlacePodVerticalScalingAllocatedStatus
      InTreePluginPortworxUnregister MemoryManager ServiceTrafficDistribution StructuredAuthorizationConfiguration
      TopologyAwareHints WatchFromStorageWithoutResourceVersion`,
  },
  37: {
    added: `
      APIServerWebhookAuthenticationToken AtomicWriteVolumeUserFields CompositePodGroup
      ConsistentListFromCacheSkipTimeoutFallback DefaultPodSysctls DRADerivedAttributes DRADeviceCompatibilityGroups
      DRAFractionalCapacityRange DRAOptionalNodeOperations DRAPartitionableDevicesType EmptyDirVolumeMode
      EtcdRangeStream EvictionRequestAPI ExcludeAdmissionWebhookVirtualResources GRPCContainerProbeTLS
      H2CContainerProbe HPAGeneration HPAOptimizedSelectorStore HugepageAwareEviction
      InPlacePodVerticalScalingMemoryBackedVolumes InPlacePodVerticalScalingSchedulerPreemption
      KubeletAllocatedPodsEndpoint KubeProxyIPVS KubeProxyNFTablesLocalhostNodePorts NFTablesNetlink
      NodeControllerLeaseCircuitBreaker NodeLifecycleConditions PodGroupPreemptionPolicy
      PodLevelResourcesFixDefaulting PodLevelResourcesFixKubeletQOSClass SchedulerPreQueueingHints
      StaleControllerConsistencyHPA StatefulSetRecreateStrategy VolumeBindMountOptions WatchListCompression
      WebhookRoundTripLoadBalancing`,
    lockedOn: `
      DisableCPUQuotaWithExclusiveCPUs DRAExtendedResource DRAPrioritizedList DRAResourceClaimDeviceStatus
      HostnameOverride HPAConfigurableTolerance InPlacePodVerticalScalingInitContainers NodeDeclaredFeatures
      PLEGOnDemandRelist PodReadyToStartContainersCondition RelaxedServiceNameValidation
      WatchCacheInitializationPostStartHook`,
    lockedOff: "DeclarativeValidationTakeover",
    removed: `
      AnonymousAuthConfigurableEndpoints AnyVolumeDataSource APIServerTracing AuthorizeNodeWithSelectors
      AuthorizeWithSelectors BtreeWatchCache ConsistentListFromCache GangScheduling JobBackoffLimitPerIndex
      JobPodReplacementPolicy JobSuccessPolicy LogarithmicScaleDown OrderedNamespaceDeletion PodLifecycleSleepAction
      PodLifecycleSleepActionAllowZero PreventStaticPodAPIReferences RelaxedDNSSearchValidation
      ResilientWatchCacheInitialization RetryGenerateName SchedulerQueueingHints SidecarContainers
      StreamingCollectionEncodingToJSON StreamingCollectionEncodingToProtobuf StructuredAuthenticationConfiguration
      WorkloadAwarePreemption`,
  },
};
