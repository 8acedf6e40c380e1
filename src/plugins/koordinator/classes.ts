import type { DeepReadonly } from "../../kube/json.ts";
import type { Kinds } from "../../kube/objects.ts";

export type Pod = Kinds["v1/Pod"];

export const QOS_LABEL = "koordinator.sh/qosClass";
export const CLASS_LABEL = "koordinator.sh/priority-class";
export const PRIORITY_LABEL = "koordinator.sh/priority";
export const BATCH_RESOURCES = ["kubernetes.io/batch-cpu", "kubernetes.io/batch-memory"];

const QOS_CLASSES = ["LSE", "LSR", "LS", "BE", "SYSTEM"] as const;

/** Each class has the thousand priorities that start at its floor. */
const PRIORITY_CLASSES = [
  { name: "prod", floor: 9000 },
  { name: "mid", floor: 7000 },
  { name: "batch", floor: 5000 },
  { name: "free", floor: 3000 },
] as const;

type Qos = (typeof QOS_CLASSES)[number] | "none";
type PriorityClass = (typeof PRIORITY_CLASSES)[number]["name"] | "none";

export function qosOf({ metadata }: DeepReadonly<Pod>): Qos {
  return QOS_CLASSES.find((name) => name === metadata.labels?.[QOS_LABEL]) ?? "none";
}

export function classOf({ metadata, spec: { priority = 0 } }: DeepReadonly<Pod>): PriorityClass {
  const label = metadata.labels?.[CLASS_LABEL];
  const found = PRIORITY_CLASSES.find(({ name, floor }) =>
    label === undefined ? priority >= floor && priority < floor + 1000 : label === `koord-${name}`,
  );
  return found?.name ?? "none";
}
