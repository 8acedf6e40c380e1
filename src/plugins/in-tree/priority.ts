import { type Awaitable, after } from "../../kube/awaitable.ts";
import type { DeepReadonly } from "../../kube/json.ts";
import type { Kinds } from "../../kube/objects.ts";
import { type Cluster, definePlugin, type MutateContext, type Plugin } from "../../pipeline/plugin.ts";
import { findPriorityClass, PRIORITY_CLASS, type Priority } from "../priority-classes.ts";

type PodContext = MutateContext<Kinds["v1/Pod"]>;
type PriorityClass = DeepReadonly<Kinds[typeof PRIORITY_CLASS]>;

const NO_CLASS: Priority = { value: 0, preemptionPolicy: "PreemptLowerPriority" };

/** Resolves a Pod's PriorityClass, and allows a cluster one default class. */
export function priority(): Plugin {
  return definePlugin({
    name: "Priority",
    match: { kinds: ["v1/Pod", PRIORITY_CLASS], operations: ["CREATE", "UPDATE"], subResources: [""] },
    reads: [PRIORITY_CLASS],
    mutate(context) {
      if (context.object.kind !== "Pod") return;
      return context.oldObject ? keepPriority(context as PodContext) : resolvePriority(context as PodContext);
    },
    validate({ object, cluster, deny }) {
      if (!(object as PriorityClass).globalDefault) return;
      return after(defaultClass(cluster), (current) => {
        if (!current || current.metadata.name === object.metadata.name) return;
        deny(`PriorityClass "${current.metadata.name}" is the default already: unset its globalDefault first`);
      });
    },
  });
}

function keepPriority({ object: { spec }, oldObject }: PodContext): void {
  const { priority, preemptionPolicy } = oldObject?.spec ?? {};
  if (priority !== undefined) spec.priority ??= priority;
  if (preemptionPolicy !== undefined) spec.preemptionPolicy ??= preemptionPolicy;
}

function resolvePriority(context: PodContext): Awaitable<void> {
  const { object, cluster, deny } = context;
  const { spec } = object;
  const name = spec.priorityClassName;
  if (name) {
    return after(findPriorityClass(cluster, name), (found) =>
      found ? assign(context, found) : deny(`PriorityClass "${name}" does not exist: create it, or name another`),
    );
  }
  return after(defaultClass(cluster), (found) => {
    if (found) spec.priorityClassName = found.metadata.name;
    assign(context, found ?? NO_CLASS);
  });
}

function assign({ object: { spec }, deny }: PodContext, { value, preemptionPolicy }: Priority): void {
  if ((spec.priority ??= value) !== value) {
    deny(`spec.priority is ${spec.priority}, but the pod's class gives ${value}: set only priorityClassName`);
  }
  if (preemptionPolicy && (spec.preemptionPolicy ??= preemptionPolicy) !== preemptionPolicy) {
    deny(
      `spec.preemptionPolicy is ${spec.preemptionPolicy}, but the pod's class gives ${preemptionPolicy}: set only priorityClassName`,
    );
  }
}

/** If a race left several defaults, the lowest wins. */
function defaultClass(cluster: Cluster): Awaitable<PriorityClass | undefined> {
  return after(cluster.list(PRIORITY_CLASS), (classes) => {
    let lowest: PriorityClass | undefined;
    for (const each of classes) if (each.globalDefault && (!lowest || each.value < lowest.value)) lowest = each;
    return lowest;
  });
}
