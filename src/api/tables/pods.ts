import type { ContainerStateTerminated, ContainerStatus, Pod } from "../../../schemas/types/core-v1.ts";
import type { KubeObject } from "../../kube/objects.ts";
import { isSidecar } from "../../kube/pods.ts";
import { conditionOf, hasCondition } from "../registry/conditions.ts";
import { AGE, columns, NONE, since, text, wide } from "./column.ts";

export const POD_COLUMNS = columns<Pod>(
  text("Ready", (pod) => `${summaryOf(pod).ready}/${(pod.spec?.containers ?? []).length + sidecarsOf(pod).size}`),
  text("Status", statusOf),
  text("Restarts", restartsOf),
  AGE,
  wide("IP", ({ status }) => status?.podIPs?.[0]?.ip ?? NONE),
  wide("Node", ({ spec }) => spec?.nodeName ?? NONE),
  wide("Nominated Node", ({ status }) => status?.nominatedNodeName ?? NONE),
  wide("Readiness Gates", (pod) => {
    const gates = pod.spec?.readinessGates;
    return gates
      ? `${gates.filter(({ conditionType }) => hasCondition(pod, conditionType)).length}/${gates.length}`
      : NONE;
  }),
);

/** Marks a Pod that has ended, for clients that hide those. */
export function rowConditionsOf({ status }: KubeObject): object[] | undefined {
  const reason = (status as Pod["status"])?.phase;
  return reason === "Succeeded" || reason === "Failed" ? [{ type: "Completed", status: "True", reason }] : undefined;
}

interface Summary {
  /** What holds the init containers up, if anything does. */
  readonly initializing: string | undefined;
  /** The Pod is past its init containers, so the others speak for it. */
  readonly isStarted: boolean;
  readonly ready: number;
  /** Those whose restarts count. */
  readonly counted: readonly ContainerStatus[];
}

function summaryOf(pod: Pod): Summary {
  const { initContainerStatuses: inits = [], containerStatuses: mains = [] } = pod.status ?? {};
  const sidecars = sidecarsOf(pod);
  const isThrough = ({ name, state, started }: ContainerStatus): boolean =>
    state?.terminated?.exitCode === 0 || (sidecars.has(name) && started === true);
  const index = inits.findIndex((status) => !isThrough(status));
  const reached = index === -1 ? inits : inits.slice(0, index + 1);
  const isStarted = index === -1 || hasCondition(pod, "Initialized");

  const { terminated, waiting } = inits[index]?.state ?? {};
  const waitingFor = waiting?.reason === "PodInitializing" ? undefined : waiting?.reason;
  const step = terminated ? endOf(terminated) : (waitingFor ?? `${index}/${pod.spec?.initContainers?.length ?? 0}`);
  const runningSidecars = reached.filter(
    ({ name, started, ready, state }) => sidecars.has(name) && started && ready && state?.terminated?.exitCode !== 0,
  );
  return {
    initializing: index === -1 ? undefined : `Init:${step}`,
    isStarted,
    ready: runningSidecars.length + (isStarted ? mains.filter(isRunning).length : 0),
    counted: isStarted ? [...reached.filter(({ name }) => sidecars.has(name)), ...mains] : reached,
  };
}

function statusOf(pod: Pod): string {
  const { phase = "", reason, containerStatuses = [] } = pod.status ?? {};
  if (pod.metadata?.deletionTimestamp) {
    if (reason === "NodeLost") return "Unknown";
    if (phase !== "Succeeded" && phase !== "Failed") return "Terminating";
  }
  const { initializing, isStarted } = summaryOf(pod);
  const isGated = conditionOf(pod, "PodScheduled")?.reason === "SchedulingGated";
  const overall = initializing ?? (isGated ? "SchedulingGated" : (reason ?? phase));
  if (!isStarted) return overall;

  const troubles = containerStatuses.map(
    ({ state }) => state?.waiting?.reason ?? (state?.terminated && endOf(state.terminated)),
  );
  const status = troubles.find(Boolean) ?? overall;
  if (status !== "Completed") return status;
  const hasRunning = containerStatuses.some(isRunning);
  if (hasRunning && hasCondition(pod, "Ready")) return "Running";
  const failed = containerStatuses.find(({ state }) => state?.terminated?.exitCode)?.state?.terminated;
  return failed ? endOf(failed) : hasRunning ? "NotReady" : status;
}

function restartsOf(pod: Pod, now: Date): string {
  const { counted } = summaryOf(pod);
  const restarts = counted.reduce((sum, { restartCount }) => sum + restartCount, 0);
  const last = counted
    .flatMap(({ lastState }) => lastState?.terminated?.finishedAt ?? [])
    .sort()
    .at(-1);
  return restarts > 0 && last ? `${restarts} (${since(last, now)} ago)` : String(restarts);
}

function sidecarsOf({ spec }: Pod): Set<string> {
  return new Set(spec?.initContainers?.filter(isSidecar).map(({ name }) => name));
}

function isRunning({ ready, state }: ContainerStatus): boolean {
  return ready && state?.running !== undefined;
}

function endOf({ reason, signal, exitCode }: ContainerStateTerminated): string {
  return reason ?? (signal ? `Signal:${signal}` : `ExitCode:${exitCode}`);
}
