import type { DeepReadonly } from "../../kube/json.ts";
import { podTotals } from "../../kube/pods.ts";
import type { ValidateContext } from "../../pipeline/plugin.ts";
import { BATCH_RESOURCES, CLASS_LABEL, classOf, type Pod, PRIORITY_LABEL, QOS_LABEL, qosOf } from "./classes.ts";

const RESERVE_POD = "scheduling.koordinator.sh/reserve-pod";

export function validatePod({ object, oldObject, deny }: ValidateContext<Pod>): void {
  const faults =
    object.metadata.annotations?.[RESERVE_POD] === undefined
      ? [...(oldObject ? changeFaults(object, oldObject) : []), ...combinationFaults(object)]
      : [`annotation ${RESERVE_POD} is the scheduler's own: remove it`];
  for (const fault of faults) deny(fault);
}

function* changeFaults(pod: DeepReadonly<Pod>, old: DeepReadonly<Pod>): Generator<string> {
  if (qosOf(pod) !== qosOf(old)) yield `label ${QOS_LABEL} cannot change from ${qosOf(old)} to ${qosOf(pod)}`;
  if (classOf(pod) !== classOf(old)) {
    yield `the class, from label ${CLASS_LABEL} or else spec.priority, cannot change from ${classOf(old)} to ${classOf(pod)}`;
  }
  const [priority = "", oldPriority = ""] = [pod, old].map(({ metadata }) => metadata.labels?.[PRIORITY_LABEL]);
  if (priority !== oldPriority) yield `label ${PRIORITY_LABEL} cannot change from "${oldPriority}" to "${priority}"`;
}

function* combinationFaults(pod: DeepReadonly<Pod>): Generator<string> {
  const qos = qosOf(pod);
  const tier = classOf(pod);
  // Koordinator does not read pod-level resources.
  const requests = podTotals({ ...pod.spec, resources: undefined }, "requests");

  if (qos !== "BE" && BATCH_RESOURCES.some((name) => requests.get(name)?.sign)) {
    yield `a pod that requests batch resources needs the label ${QOS_LABEL}=BE`;
  }
  if (qos === "BE" && (tier === "prod" || tier === "none")) {
    yield `${QOS_LABEL}=BE needs the priority class mid, batch or free, not ${tier}`;
  }
  if (qos === "LSR" && tier !== "prod") yield `${QOS_LABEL}=LSR needs the priority class prod, not ${tier}`;
  if (qos !== "LSR" && qos !== "LSE") return;
  const millicores = requests.get("cpu")?.milliValue() ?? 0n;
  if (millicores === 0n || millicores % 1000n !== 0n) {
    yield `an ${qos} pod's resources.requests must add up to one or more whole CPUs, not ${requests.get("cpu") ?? 0}`;
  }
}
