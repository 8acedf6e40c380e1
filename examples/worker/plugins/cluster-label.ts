import { definePlugin, type Plugin } from "postern";

/** Labels each Pod with the cluster that it runs in. */
export default function clusterLabel({ cluster }: { cluster: string }): Plugin {
  return definePlugin({
    name: "cluster-label",
    match: { kinds: ["v1/Pod"] },
    mutate({ object }) {
      (object.metadata.labels ??= {})["example.com/cluster"] = cluster;
    },
  });
}
