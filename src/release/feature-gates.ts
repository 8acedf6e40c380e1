// Checks the feature gates that a user gives, as the API server checks its --feature-gates.
import { getKey, isObject } from "../kube/json.ts";
import { didYouMean, suggest } from "../kube/suggest.ts";
import { GATE_HISTORY } from "./gate-history.ts";
import type { FeatureGates } from "./gates.ts";

/** The minor versions in which things happened to one gate. */
interface Life {
  readonly added: number;
  locked?: { readonly since: number; readonly value: boolean };
  removed?: number;
}

/** With these values, the server follows rules that Postern does not have. Taking them would give wrong answers. */
const NOT_FOLLOWED: FeatureGates = {
  AllowServiceLBStatusOnNonLB: true,
  AnyVolumeDataSource: false,
  CRDValidationRatcheting: false,
  CustomResourceFieldSelectors: false,
  DRAControlPlaneController: true,
  DRADerivedAttributes: true,
  DRADeviceCompatibilityGroups: true,
  DRANodeAllocatableResources: true,
  DRAOptionalNodeOperations: true,
  DRAPartitionableDevicesType: true,
  InPlacePodVerticalScalingMemoryBackedVolumes: true,
  InPlacePodVerticalScalingSchedulerPreemption: true,
  JobBackoffLimitPerIndex: false,
  JobPodReplacementPolicy: false,
  JobSuccessPolicy: false,
  LoadBalancerIPMode: false,
  MatchLabelKeysInPodAffinity: false,
  NodeInclusionPolicyInPodTopologySpread: false,
  PodDeletionCost: false,
  PodLifecycleSleepAction: false,
  RecursiveReadOnlyMounts: false,
  ServiceTrafficDistribution: false,
  SidecarContainers: false,
  StatefulSetAutoDeletePVC: false,
  TopologyAwareHints: false,
  UserNamespacesPodSecurityStandards: true,
  WorkloadWithJob: true,
};

export function checkFeatureGates(given: unknown, minor: number): void {
  if (!isObject(given)) throw new Error("featureGates: expected names and booleans, such as { ImageVolume: true }");
  const lives = livesOfGates();
  for (const [name, value] of Object.entries(given)) {
    const life = lives.get(name);
    const fault = life ? valueFault(name, value, life, minor) : nameFault(name, [...lives.keys()], minor);
    if (fault) throw new Error(`featureGates: ${JSON.stringify(name)} ${fault}`);
  }
}

function nameFault(name: string, known: string[], minor: number): string | undefined {
  if (name === "AllAlpha" || name === "AllBeta") return "is not supported: name each gate that it changes";
  const meant = suggest(name, known);
  // A release after the last one here has gates of its own.
  const mayBeNew = !meant && /^[A-Z]/.test(name) && minor > Math.max(...Object.keys(GATE_HISTORY).map(Number));
  return mayBeNew ? undefined : `is not a feature gate of Kubernetes${didYouMean(meant)}`;
}

function valueFault(name: string, value: unknown, { added, locked, removed }: Life, minor: number): string | undefined {
  if (typeof value !== "boolean") return "must be true or false, without quotes";
  if (minor < added) return `does not exist in Kubernetes 1.${minor}: it came in 1.${added}`;
  if (removed && minor >= removed) return `does not exist in Kubernetes 1.${minor}: it was removed in 1.${removed}`;
  if (locked && minor >= locked.since) {
    return value === locked.value ? undefined : `is locked to ${locked.value} in Kubernetes 1.${minor}`;
  }
  if (getKey(NOT_FOLLOWED, name) !== value) return undefined;
  return `cannot be ${value}, as Postern lacks the rules for that: leave it out to get the answers without it`;
}

function livesOfGates(): Map<string, Life> {
  const lives = new Map<string, Life>();
  const namesIn = (list = ""): string[] => list.match(/\w+/g) ?? [];
  const livesIn = (list?: string): Life[] => namesIn(list).map((name) => lives.get(name) as Life);
  for (const [release, { added, lockedOn, lockedOff, removed }] of Object.entries(GATE_HISTORY)) {
    const minor = Number(release);
    // The first release's gates count as having always been there.
    const since = lives.size === 0 ? 0 : minor;
    for (const name of namesIn(added)) lives.set(name, { added: since });
    for (const life of livesIn(lockedOn)) life.locked = { since: minor, value: true };
    for (const life of livesIn(lockedOff)) life.locked = { since: minor, value: false };
    for (const life of livesIn(removed)) life.removed = minor;
  }
  return lives;
}
