/** For a feature that is still off in the newest version that these rules know. A newer pack may have it on. */
const LATER = 35;

/** The first minor version in which each feature gate is on by default. */
export const SINCE = {
  clusterTrustBundles: LATER,
  containerRestartRules: LATER,
  envFiles: LATER,
  extendedResourceClaims: LATER,
  hostnameOverride: LATER,
  imageVolumes: LATER,
  inPlaceResize: 33,
  jobManagedBy: 32,
  observedGeneration: 34,
  podCertificates: LATER,
  podLevelResources: 34,
  procMount: 33,
  relaxedDnsSearches: 33,
  relaxedEnvNames: 32,
  resourceClaims: 34,
  resourceHealth: LATER,
  seLinuxChangePolicy: 33,
  seLinuxMount: LATER,
  spreadSelectorMerge: 34,
  statefulSetMaxUnavailable: LATER,
  stopSignals: LATER,
  supplementalGroupsPolicy: 33,
  terminatingReplicas: LATER,
  userNamespaces: 33,
  zeroSleep: 33,
} as const;
