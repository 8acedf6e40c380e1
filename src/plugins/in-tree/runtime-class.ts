import type { Scheduling } from "../../../schemas/types/node-v1.ts";
import { type Awaitable, after } from "../../kube/awaitable.ts";
import { copy, type DeepReadonly, getKey, setKey } from "../../kube/json.ts";
import { pathSegmentFault } from "../../kube/names.ts";
import type { Kinds } from "../../kube/objects.ts";
import type { Amounts } from "../../kube/pods.ts";
import { quantityOf } from "../../kube/values/quantity.ts";
import { definePlugin, type MutateContext, type Plugin, type ValidateContext } from "../../pipeline/plugin.ts";
import { withoutRedundant } from "./tolerations.ts";

const RUNTIME_CLASS = "node.k8s.io/v1/RuntimeClass";

type Pod = Kinds["v1/Pod"];
type RuntimeClass = DeepReadonly<Kinds[typeof RUNTIME_CLASS]>;

/** Gives a Pod the overhead and the scheduling constraints of its RuntimeClass. */
export function runtimeClass(): Plugin {
  return definePlugin({
    name: "RuntimeClass",
    match: { kinds: ["v1/Pod"], operations: ["CREATE"] },
    reads: [RUNTIME_CLASS],
    mutate(context) {
      const { spec } = context.object;
      return withClass(context, (found) => {
        if (found.overhead && spec.overhead && !checkOverhead(context, found)) return;
        if (found.overhead?.podFixed) spec.overhead = { ...found.overhead.podFixed };
        if (found.scheduling) addScheduling(context, found.scheduling);
      });
    },
    validate(context) {
      const { runtimeClassName, overhead } = context.object.spec;
      if (runtimeClassName !== undefined) return withClass(context, (found) => checkOverhead(context, found));
      if (!overhead && !context.isSentEmpty("spec.overhead")) return;
      context.deny("spec.overhead comes from a RuntimeClass, and the pod names none: remove it");
    },
  });
}

function withClass(
  { object, cluster, deny }: ValidateContext<Pod>,
  use: (found: RuntimeClass) => unknown,
): Awaitable<unknown> {
  const name = object.spec.runtimeClassName;
  if (name === undefined) return;
  // The server's lookup fails on a name that no URL can hold, before its rules can refuse that.
  if (name === "" || pathSegmentFault(name)) {
    return deny("spec.runtimeClassName cannot be a name: name a RuntimeClass, or remove the field", { code: 500 });
  }
  return after(cluster.get(RUNTIME_CLASS, name), (found) =>
    found ? use(found) : deny(`RuntimeClass "${name}" does not exist: create it, or name another`),
  );
}

function checkOverhead(context: ValidateContext<Pod>, { metadata, overhead }: RuntimeClass): boolean {
  const { object, deny } = context;
  const agrees =
    sameAmounts(object.spec.overhead, overhead?.podFixed) && !(!overhead && context.isSentEmpty("spec.overhead"));
  if (!agrees) deny(`spec.overhead differs from that of RuntimeClass "${metadata.name}": remove it`);
  return agrees;
}

function sameAmounts(a: Amounts = {}, b: Amounts = {}): boolean {
  const names = Object.keys(a);
  if (names.length !== Object.keys(b).length) return false;
  return names.every((name) => Object.hasOwn(b, name) && quantityOf(a[name]).compare(quantityOf(b[name])) === 0);
}

function addScheduling({ object: { spec }, deny }: MutateContext<Pod>, scheduling: DeepReadonly<Scheduling>): void {
  for (const [key, value] of Object.entries(scheduling.nodeSelector ?? {})) {
    const own = getKey(spec.nodeSelector, key) ?? value;
    if (own === value) setKey((spec.nodeSelector ??= {}), key, value);
    else deny(`spec.nodeSelector has ${key}=${own}, but RuntimeClass "${spec.runtimeClassName}" needs ${key}=${value}`);
  }
  const tolerations = withoutRedundant([...(spec.tolerations ?? []), ...copy(scheduling.tolerations ?? [])]);
  if (tolerations.length > 0) spec.tolerations = tolerations;
}
