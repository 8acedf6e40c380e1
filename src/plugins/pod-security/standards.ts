import type { PodTemplateSpec } from "../../../schemas/types/core-v1.ts";
import type { DeepReadonly } from "../../kube/json.ts";
import { allContainers } from "../../kube/pods.ts";
import type { Gates } from "../../release/gates.ts";
import { type Check, isExemptByUserNamespace } from "./check.ts";
import { baselineCapabilities, restrictedCapabilities } from "./checks/capabilities.ts";
import { hostNamespaces, hostPorts, hostProcess, probeHosts } from "./checks/host.ts";
import { privileged, privilegeEscalation, procMount } from "./checks/privileges.ts";
import { appArmor, baselineSeccomp, restrictedSeccomp, seLinux } from "./checks/profiles.ts";
import { sysctls } from "./checks/sysctls.ts";
import { runAsNonRoot, runAsUser } from "./checks/users.ts";
import { hostPathVolumes, restrictedVolumes } from "./checks/volumes.ts";

export const LEVELS = ["privileged", "baseline", "restricted"] as const;
export const VERSION = /^(?:latest|v1\.(?:0|[1-9]\d{0,17}))$/;

export type Level = (typeof LEVELS)[number];

export interface Standard {
  readonly level: Level;
  /** `latest`, or such as `v1.34`. */
  readonly version: string;
  /** The minor version whose rules apply. */
  readonly minor: number;
}

const baselineProcMount: Check = (subject) => (isExemptByUserNamespace(subject) ? undefined : procMount(subject));

// Both lists are in the order in which the API server reports.
const BASELINE = [
  appArmor,
  baselineCapabilities,
  hostNamespaces,
  hostPathVolumes,
  hostPorts,
  probeHosts,
  privileged,
  baselineProcMount,
  seLinux,
  baselineSeccomp,
  sysctls,
  hostProcess,
];

/** What `restricted` adds. From its first version on, a check may take the place of a laxer one. */
const RESTRICTED: readonly { check: Check; since: number; replaces?: Check }[] = [
  { check: privilegeEscalation, since: 8 },
  { check: restrictedCapabilities, since: 22, replaces: baselineCapabilities },
  { check: procMount, since: 35, replaces: baselineProcMount },
  { check: restrictedVolumes, since: 0, replaces: hostPathVolumes },
  { check: runAsNonRoot, since: 0 },
  { check: runAsUser, since: 23 },
  { check: restrictedSeccomp, since: 19, replaces: baselineSeccomp },
];

function checksOf({ level, minor }: Standard): readonly Check[] {
  if (level === "baseline") return BASELINE;
  const added = RESTRICTED.filter(({ since }) => since <= minor);
  const kept = BASELINE.filter((check) => !added.some(({ replaces }) => replaces === check));
  return [...kept, ...added.map(({ check }) => check)];
}

/** 34 for `1.34` or `v1.34`. */
export function minorOf(version: string): number {
  return Number.parseInt(version.slice(version.indexOf(".") + 1), 10);
}

/** Names the standard and each of its checks that `pod` fails, or gives nothing if it fails none. */
export function describeViolations(
  pod: DeepReadonly<PodTemplateSpec>,
  standard: Standard,
  gates: Gates,
): string | undefined {
  const { level, version, minor } = standard;
  if (level === "privileged" || !pod.spec) return undefined;
  const subject = {
    annotations: pod.metadata?.annotations,
    spec: pod.spec,
    containers: allContainers(pod),
    minor,
    gates,
  };
  const failed: string[] = [];
  for (const run of checksOf(standard)) {
    const violation = run(subject);
    if (violation) failed.push(`${violation.check} (${violation.remedy})`);
  }
  return failed.length > 0 ? `PodSecurity "${level}:${version}": ${failed.join(", ")}` : undefined;
}
