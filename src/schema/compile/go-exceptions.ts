/**
 * How the server's Go types hold the fields for which the rule in go-fields.ts guesses wrong, from 1.31 to 1.34.
 * An entry is `Type:field,field`. A type is qualified by its package only where types of that name differ.
 */
export const GO_EXCEPTIONS = {
  // A value with `omitempty`: "", 0, false and empty lists and maps vanish.
  omitted: `
    APIServiceSpec:insecureSkipTLSVerify AWSElasticBlockStoreVolumeSource:partition,readOnly
    AzureFilePersistentVolumeSource:readOnly AzureFileVolumeSource:readOnly CSIPersistentVolumeSource:readOnly
    CephFSPersistentVolumeSource:readOnly CephFSVolumeSource:readOnly CinderPersistentVolumeSource:readOnly
    CinderVolumeSource:readOnly Condition:observedGeneration Container:stdin,stdinOnce,tty ContainerImage:sizeBytes
    ContainerPort:hostPort ContainerStateTerminated:signal CounterSet:counters CustomResourceColumnDefinition:priority
    CustomResourceDefinitionSpec:preserveUnknownFields CustomResourceDefinitionVersion:deprecated
    DaemonSetSpec:minReadySeconds
    DaemonSetStatus:numberAvailable,numberUnavailable,observedGeneration,updatedNumberScheduled
    DeploymentSpec:minReadySeconds,paused
    DeploymentStatus:availableReplicas,observedGeneration,readyReplicas,replicas,unavailableReplicas,updatedReplicas
    DeviceCounterConsumption:counters DeviceRequest:count DeviceSubRequest:count EphemeralContainer:stdin,stdinOnce,tty
    Event:count,deprecatedCount ExactDeviceRequest:count FCVolumeSource:readOnly FlexPersistentVolumeSource:readOnly
    FlexVolumeSource:readOnly GCEPersistentDiskVolumeSource:partition,readOnly GlusterfsPersistentVolumeSource:readOnly
    GlusterfsVolumeSource:readOnly ISCSIPersistentVolumeSource:chapAuthDiscovery,chapAuthSession,readOnly
    ISCSIVolumeSource:chapAuthDiscovery,chapAuthSession,readOnly
    JSONSchemaProps:exclusiveMaximum,exclusiveMinimum,nullable,uniqueItems,x-kubernetes-embedded-resource,x-kubernetes-int-or-string
    JobStatus:active,failed,succeeded LeaseCandidateSpec:preferredStrategies NFSVolumeSource:readOnly
    NodeSpec:unschedulable ObjectMeta:generation PersistentVolumeClaimVolumeSource:readOnly
    PodCondition:observedGeneration PodDisruptionBudgetStatus:observedGeneration PodSpec:hostIPC,hostNetwork,hostPID
    PodStatus:observedGeneration PortworxVolumeSource:readOnly PriorityClass:globalDefault
    Probe:failureThreshold,initialDelaySeconds,periodSeconds,successThreshold,timeoutSeconds
    QuobyteVolumeSource:readOnly RBDPersistentVolumeSource:readOnly RBDVolumeSource:readOnly
    ReplicaSetSpec:minReadySeconds
    ReplicaSetStatus:availableReplicas,fullyLabeledReplicas,observedGeneration,readyReplicas
    ReplicationControllerSpec:minReadySeconds
    ReplicationControllerStatus:availableReplicas,fullyLabeledReplicas,observedGeneration,readyReplicas
    ResourceClaimStatus:deallocationRequested ResourcePolicyRule:clusterScope
    ScaleIOPersistentVolumeSource:readOnly,sslEnabled ScaleIOVolumeSource:readOnly,sslEnabled ScaleSpec:replicas
    ServiceBackendPort:number ServicePort:nodePort ServiceSpec:healthCheckNodePort,publishNotReadyAddresses
    StatefulSetSpec:minReadySeconds StatefulSetStatus:currentReplicas,observedGeneration,readyReplicas,updatedReplicas
    StorageOSPersistentVolumeSource:readOnly StorageOSVolumeSource:readOnly StorageVersionCondition:observedGeneration
    SubjectAccessReviewStatus:denied TokenReviewStatus:authenticated ValidatingAdmissionPolicyStatus:observedGeneration
    VolumeMount:readOnly VolumeMountStatus:readOnly autoscaling.v2.HorizontalPodAutoscalerStatus:currentReplicas
    core.v1.EventSeries:count resource.v1alpha3.ResourceSliceSpec:allNodes resource.v1beta1.ResourceSliceSpec:allNodes`,
  // A pointer with `omitempty`: what was sent stays, and nothing is added.
  pointer: `
    AllocatedDeviceStatus:shareID AppArmorProfile:localhostProfile AzureDiskVolumeSource:cachingMode,fsType,kind
    BasicDevice:nodeName CSIDriverSpec:fsGroupPolicy CSIVolumeSource:fsType CapacityRequestPolicyRange:min
    ClusterTrustBundleProjection:name,signerName Container:restartPolicy ContainerStatus:stopSignal CronJobSpec:timeZone
    CustomResourceDefinitionVersion:deprecationWarning CustomResourceSubresourceScale:labelSelectorPath
    DeleteOptions:propagationPolicy Device:nodeName DeviceAttribute:string,version DeviceClassSpec:extendedResourceName
    DeviceConstraint:distinctAttribute,matchAttribute DeviceRequestAllocationResult:shareID
    DeviceTaintSelector:device,deviceClassName,driver,pool Endpoint:hostname,nodeName,zone EndpointAddress:nodeName
    EndpointPort:appProtocol EphemeralContainer:restartPolicy GlusterfsPersistentVolumeSource:endpointsNamespace
    HPAScalingRules:policies,selectPolicy HostPathVolumeSource:type IPAddressSpec:parentRef
    ISCSIPersistentVolumeSource:initiatorName ISCSIVolumeSource:initiatorName
    IngressClassParametersReference:apiGroup,namespace IngressPortStatus:error IngressSpec:ingressClassName
    JSONSchemaProps:$ref,x-kubernetes-list-type,x-kubernetes-map-type
    JobSpec:completionMode,managedBy,podReplacementPolicy JobStatus:failedIndexes
    LeaseSpec:holderIdentity,preferredHolder,strategy Lifecycle:stopSignal LoadBalancerIngress:ipMode
    LocalVolumeSource:fsType MatchResources:matchPolicy MutatingAdmissionPolicySpec:failurePolicy
    MutatingWebhook:failurePolicy,matchPolicy,reinvocationPolicy NamedRuleWithOperations:scope
    NetworkPolicyPort:protocol ParamRef:parameterNotFoundAction
    PersistentVolumeClaimSpec:storageClassName,volumeAttributesClassName,volumeMode
    PersistentVolumeClaimStatus:currentVolumeAttributesClassName
    PersistentVolumeSpec:volumeAttributesClassName,volumeMode PodDNSConfigOption:value
    PodDisruptionBudgetSpec:unhealthyPodEvictionPolicy PodFailurePolicyOnExitCodesRequirement:containerName
    PodResourceClaim:resourceClaimName,resourceClaimTemplateName PodResourceClaimStatus:resourceClaimName
    PodSecurityContext:fsGroupChangePolicy,seLinuxChangePolicy,supplementalGroupsPolicy
    PodSpec:hostnameOverride,preemptionPolicy,runtimeClassName PortStatus:error Preconditions:resourceVersion,uid
    PriorityClass:preemptionPolicy RuleWithOperations:scope SeccompProfile:localhostProfile SecurityContext:procMount
    ServicePort:appProtocol ServiceReference:path
    ServiceSpec:internalTrafficPolicy,ipFamilyPolicy,loadBalancerClass,trafficDistribution
    StorageClass:reclaimPolicy,volumeBindingMode StorageVersionStatus:commonEncodingVersion
    SuccessPolicyRule:succeededIndexes TopologySpreadConstraint:nodeAffinityPolicy,nodeTaintsPolicy
    TypedObjectReference:namespace ValidatingAdmissionPolicySpec:failurePolicy
    ValidatingWebhook:failurePolicy,matchPolicy Validation:reason ValidationRule:reason
    VolumeAttachmentSource:persistentVolumeName VolumeMount:mountPropagation,recursiveReadOnly
    VolumeMountStatus:recursiveReadOnly WebhookClientConfig:url
    WindowsSecurityContextOptions:gmsaCredentialSpec,gmsaCredentialSpecName,runAsUserName
    discovery.v1.EndpointPort:name,protocol resource.v1.ResourceSliceSpec:nodeName
    resource.v1beta2.ResourceSliceSpec:nodeName`,
  // A pointer without `omitempty`: written as null when absent.
  nullPointer: `
    AzureFilePersistentVolumeSource:secretNamespace CapacityRequestPolicy:default GRPCAction:service
    HTTPIngressPath:pathType IngressClassParametersReference:scope MutatingWebhook:sideEffects
    TokenRequestSpec:boundObjectRef,expirationSeconds TypedLocalObjectReference:apiGroup TypedObjectReference:apiGroup
    ValidatingWebhook:sideEffects flowcontrol.v1.LimitedPriorityLevelConfiguration:nominalConcurrencyShares
    resource.v1alpha3.DeviceRequestAllocationResult:adminAccess`,
  // A value without `omitempty`, or a struct: written as its zero value when absent.
  written: `
    AllocatedDeviceStatus:conditions CSINodeDriver:topologyKeys ClusterRole:rules ContainerImage:names
    ContainerStateRunning:startedAt ContainerStateTerminated:finishedAt,startedAt ControllerRevision:data
    CustomResourceDefinitionStatus:conditions,storedVersions DeviceClaim:requests DeviceRequest:deviceClassName
    EndpointSlice:ports
    Event:deprecatedFirstTimestamp,deprecatedLastTimestamp,eventTime,firstTimestamp,lastTimestamp,reportingComponent
    EventSeries:lastObservedTime FlowSchemaSpec:matchingPrecedence HorizontalPodAutoscalerStatus:currentMetrics
    NodeRuntimeHandler:name ProjectedVolumeSource:sources QueuingConfiguration:handSize,queueLengthLimit,queues
    ResourceFieldSelector:divisor ResourcePolicyRule:namespaces ResourceSliceSpec:devices Role:rules
    ServicePort:targetPort StatefulSetOrdinals:start StatefulSetSpec:serviceName StatefulSetStatus:availableReplicas
    VolumeError:time core.v1.Event:reportingInstance
    flowcontrol.v1beta3.LimitedPriorityLevelConfiguration:nominalConcurrencyShares`,
};
