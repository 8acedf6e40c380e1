// Checks the feature gates that a user gives, as the API server checks its --feature-gates.
import { isObject } from "../kube/json.ts";
import { didYouMean, suggest } from "../kube/suggest.ts";
import { GATE_HISTORY } from "./gate-history.ts";
import type { FeatureGates } from "./gates.ts";

/** The minor versions in which things happened to one gate. */
interface Life {
  readonly added: number;
  locked?: { readonly since: number; readonly value: boolean };
  removed?: number;
}

/** With these alpha gates on, the server follows rules that Postern does not have. Taking them would give wrong answers. */
const NOT_FOLLOWED = [
  "DRADerivedAttributes",
  "DRADeviceCompatibilityGroups",
  "DRANodeAllocatableResources",
  "DRAOptionalNodeOperations",
  "DRAPartitionableDevicesType",
  "InPlacePodVerticalScalingMemoryBackedVolumes",
  "InPlacePodVerticalScalingSchedulerPreemption",
  "WorkloadWithJob",
];

/** For later releases, the table of gates does not know which are alpha and which beta. */
const LAST_WITH_STAGES = 36;

export function checkFeatureGates(given: unknown, minor: number): void {
  if (!isObject(given)) throw new Error("featureGates: expected names and booleans, such as { ImageVolume: true }");
  const lives = livesOfGates();

  function faultOf(name: string, value: unknown): string | undefined {
    if (typeof value !== "boolean") return "must be true or false, without quotes";
    if (name === "AllAlpha" && !value) return undefined;
    if (name === "AllAlpha" || name === "AllBeta") return groupFault(name, given as FeatureGates, lives, minor);
    const life = lives.get(name);
    return life ? valueFault(name, value, life, minor) : nameFault(name, [...lives.keys()], minor);
  }

  for (const [name, value] of Object.entries(given)) {
    const fault = faultOf(name, value);
    if (fault) throw new Error(`featureGates: ${JSON.stringify(name)} ${fault}`);
  }
}

function groupFault(name: string, given: FeatureGates, lives: Map<string, Life>, minor: number): string | undefined {
  if (minor > LAST_WITH_STAGES) return `is not supported for Kubernetes 1.${minor}: name each gate that it changes`;
  const lacking = NOT_FOLLOWED.filter((gate) => (lives.get(gate) as Life).added <= minor && given[gate] !== false);
  if (name === "AllBeta" || lacking.length === 0) return undefined;
  return `turns on ${lacking.join(" and ")}, whose rules Postern lacks: set them to false to get the answers without them`;
}

function nameFault(name: string, known: string[], minor: number): string | undefined {
  const meant = suggest(name, known);
  // A release after the last one here has gates of its own.
  const mayBeNew = !meant && /^[A-Z]/.test(name) && minor > Math.max(...Object.keys(GATE_HISTORY).map(Number));
  return mayBeNew ? undefined : `is not a feature gate of Kubernetes${didYouMean(meant)}`;
}

function valueFault(name: string, value: boolean, { added, locked, removed }: Life, minor: number): string | undefined {
  if (minor < added) return `does not exist in Kubernetes 1.${minor}: it came in 1.${added}`;
  if (removed && minor >= removed) return `does not exist in Kubernetes 1.${minor}: it was removed in 1.${removed}`;
  if (locked && minor >= locked.since) {
    return value === locked.value ? undefined : `is locked to ${locked.value} in Kubernetes 1.${minor}`;
  }
  if (!value || !NOT_FOLLOWED.includes(name)) return undefined;
  return "cannot be true, as Postern lacks the rules for that: leave it out to get the answers without it";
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
