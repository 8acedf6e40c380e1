import type { ObjectReference, PodSpec } from "../../../schemas/types/core-v1.ts";
import { after } from "../../kube/awaitable.ts";
import type { KubeObject } from "../../kube/objects.ts";
import { definePlugin, type Plugin } from "../../pipeline/plugin.ts";

const LABELS = ["topology.kubernetes.io/zone", "topology.kubernetes.io/region"];

/** Copies a Node's zone and region to a Pod that is put on it, or to the Binding that does so. */
export function podTopologyLabels(): Plugin {
  return definePlugin({
    name: "PodTopologyLabels",
    match: { kinds: ["v1/Pod", "v1/Binding"], subResources: ["", "binding"], operations: ["CREATE"] },
    reads: ["v1/Node"],
    mutate({ object, request, cluster }) {
      if (request.resource.resource !== "pods") return;
      const nodeName = nodeNameOf(object as KubeObject);
      if (!nodeName) return;
      return after(cluster.get("v1/Node", nodeName), (node) => {
        for (const key of LABELS) {
          const value = node?.metadata.labels?.[key];
          if (value !== undefined) (object.metadata.labels ??= {})[key] = value;
        }
      });
    },
  });
}

function nodeNameOf({ kind, spec, target }: KubeObject): string | undefined {
  if (kind === "Pod") return (spec as PodSpec).nodeName;
  const { kind: targetKind, name } = target as ObjectReference;
  return targetKind === "Node" ? name : undefined;
}
