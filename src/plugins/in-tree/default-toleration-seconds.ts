import { definePlugin, type Plugin } from "../../pipeline/plugin.ts";

const NODE_TROUBLES = ["node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"];
const TOLERATION_SECONDS = 300;

/** Lets a Pod stay five minutes on a troubled node, unless it says otherwise. */
export function defaultTolerationSeconds(): Plugin {
  return definePlugin({
    name: "DefaultTolerationSeconds",
    match: { kinds: ["v1/Pod"], operations: ["CREATE", "UPDATE"] },
    mutate({ object: { spec } }) {
      const tolerations = (spec.tolerations ??= []);
      for (const trouble of NODE_TROUBLES) {
        // The server looks at neither the operator nor the value.
        if (tolerations.some(({ key, effect }) => (!key || key === trouble) && (!effect || effect === "NoExecute"))) {
          continue;
        }
        tolerations.push({
          key: trouble,
          operator: "Exists",
          effect: "NoExecute",
          tolerationSeconds: TOLERATION_SECONDS,
        });
      }
    },
  });
}
