import type { ApiClient } from "../../cluster/client.ts";
import { sendJson } from "../../cluster/connection.ts";
import type { Resource } from "../../cluster/resource.ts";
import { workloadOf } from "../../kinds/workloads/children/workloads.ts";
import type { APIGroupList } from "../../kube/discovery.ts";
import type { Pipeline } from "../../pipeline/pipeline.ts";
import { registrationRules } from "../../plugins/webhooks/rules.ts";
import { requestFor } from "../judgement.ts";

const PODS = { apiVersion: "v1", kind: "Pod", name: "pods", namespaced: true };

/** For each group of the cluster that some rule matches, its API versions, with the preferred one first. */
export async function matchedGroups(
  client: ApiClient,
  pipeline: Pipeline,
  withWorkloads: boolean,
): Promise<string[][]> {
  const rules = [...registrationRules(pipeline, "mutate"), ...registrationRules(pipeline, "validate")];
  const wanted = new Set(rules.flatMap(({ apiGroups }) => apiGroups));
  if (withWorkloads && isMatched(PODS, pipeline)) wanted.add("apps").add("batch");
  const { groups } = await sendJson<APIGroupList>(client.connection, { path: "/apis" });
  return [{ name: "", versions: [{ groupVersion: "v1" }] }, ...groups]
    .filter(({ name }) => wanted.has("*") || wanted.has(name))
    .map(({ versions }) => versions.map(({ groupVersion }) => groupVersion));
}

/** The stored resources of one group that a policy or plugin matches, each in the first version that it does. */
export async function matchedResources(
  client: ApiClient,
  pipeline: Pipeline,
  apiVersions: string[],
  withWorkloads: boolean,
): Promise<Resource[]> {
  const byName = new Map<string, Resource>();
  for (const apiVersion of apiVersions) {
    for (const resource of await client.resources(apiVersion)) {
      const isStored = resource.verbs.includes("list") && resource.verbs.includes("create");
      const isWanted =
        isMatched(resource, pipeline) || (withWorkloads && workloadOf(resource) && isMatched(PODS, pipeline));
      if (isStored && isWanted && !byName.has(resource.name)) byName.set(resource.name, resource);
    }
  }
  return [...byName.values()];
}

function isMatched(
  { apiVersion, kind, name, namespaced }: Pick<Resource, keyof typeof PODS>,
  { webhook }: Pipeline,
): boolean {
  const object = { apiVersion, kind, metadata: {} };
  const request = requestFor({ object, namespace: namespaced ? "default" : "", userInfo: {} }, name);
  return webhook.mutate.stepsFor(request).length + webhook.validate.stepsFor(request).length > 0;
}
