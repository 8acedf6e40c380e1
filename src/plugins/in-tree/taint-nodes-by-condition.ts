import { definePlugin, type Plugin } from "../../pipeline/plugin.ts";

const NOT_READY = { key: "node.kubernetes.io/not-ready", effect: "NoSchedule" };

/** Keeps Pods off a new Node until it reports that it is ready. */
export function taintNodesByCondition(): Plugin {
  return definePlugin({
    name: "TaintNodesByCondition",
    match: { kinds: ["v1/Node"], operations: ["CREATE"] },
    mutate({ object: { spec } }) {
      const taints = (spec.taints ??= []);
      if (!taints.some(({ key, effect }) => key === NOT_READY.key && effect === NOT_READY.effect)) {
        taints.push({ ...NOT_READY });
      }
    },
  });
}
