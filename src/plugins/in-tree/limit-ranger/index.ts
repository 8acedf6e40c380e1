import { type Awaitable, after } from "../../../kube/awaitable.ts";
import type { DeepReadonly } from "../../../kube/json.ts";
import type { Kinds } from "../../../kube/objects.ts";
import { definePlugin, type Plugin, type ValidateContext } from "../../../pipeline/plugin.ts";
import { claimFaults, podFaults } from "./bounds.ts";
import { applyDefaults } from "./defaults.ts";

type Pod = Kinds["v1/Pod"];
type Claim = Kinds["v1/PersistentVolumeClaim"];

/** Gives containers the default resources of their namespace's LimitRanges, and enforces their bounds. */
export function limitRanger(): Plugin {
  return definePlugin({
    name: "LimitRanger",
    match: {
      kinds: ["v1/Pod", "v1/PersistentVolumeClaim"],
      operations: ["CREATE", "UPDATE"],
      subResources: ["", "resize"],
    },
    reads: ["v1/LimitRange"],
    mutate(context) {
      const { object } = context;
      if (object.kind !== "Pod") return;
      return forEachRange(context, ({ spec }) => {
        applyDefaults(object as Pod, spec.limits ?? []);
        // Pod-level requests default to the containers' total, and the server defaults again as it stores the Pod.
        if ((object as Pod).spec.resources?.limits) context.applyDefaults();
      });
    },
    validate(context) {
      const { object, deny } = context;
      return forEachRange(context, ({ metadata, spec: { limits } }) => {
        const faults = (limits ?? []).flatMap((item) =>
          object.kind === "Pod" ? podFaults((object as Pod).spec, item) : claimFaults((object as Claim).spec, item),
        );
        for (const fault of faults) deny(`${fault} (LimitRange "${metadata.name}")`);
      });
    },
  });
}

function forEachRange(
  { object, oldObject, request, cluster }: ValidateContext<Pod | Claim>,
  visit: (range: DeepReadonly<Kinds["v1/LimitRange"]>) => void,
): Awaitable<void> {
  if (oldObject?.metadata.deletionTimestamp) return;
  // Only a resize can change what a Pod uses.
  if (oldObject && object.kind === "Pod" && request.subResource !== "resize") return;
  return after(cluster.list("v1/LimitRange"), (ranges) => ranges.forEach(visit));
}
