import { definePlugin } from "postern";

/** Gives a Deployment the team of its namespace. */
export default definePlugin({
  name: "team-label",
  match: { kinds: ["apps/v1/Deployment"] },
  reads: ["v1/Namespace"],
  async mutate({ object, request, cluster }) {
    const namespace = await cluster.get("v1/Namespace", request.namespace);
    (object.metadata.labels ??= {}).team ??= namespace?.metadata.labels?.team ?? "unowned";
  },
});
