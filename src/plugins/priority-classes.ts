import type { PriorityClass } from "../../schemas/types/scheduling-v1.ts";
import { type Awaitable, after } from "../kube/awaitable.ts";
import { getKey } from "../kube/json.ts";
import type { Cluster } from "../pipeline/plugin.ts";

export const PRIORITY_CLASS = "scheduling.k8s.io/v1/PriorityClass";

export type Priority = Readonly<Pick<PriorityClass, "value" | "preemptionPolicy">>;

const SYSTEM_CLASSES: { readonly [name: string]: Priority } = {
  "system-cluster-critical": { value: 2_000_000_000, preemptionPolicy: "PreemptLowerPriority" },
  "system-node-critical": { value: 2_000_001_000, preemptionPolicy: "PreemptLowerPriority" },
};

/** Also knows the two classes that every API server creates, which a list of resources seldom holds. */
export function findPriorityClass(cluster: Cluster, name: string): Awaitable<Priority | undefined> {
  return after(cluster.get(PRIORITY_CLASS, name), (found) => found ?? getKey(SYSTEM_CLASSES, name));
}
