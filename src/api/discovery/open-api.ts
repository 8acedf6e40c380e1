import { openApiDocument } from "../../schema/publish/open-api.ts";
import type { Cluster } from "../cluster.ts";
import { servedKinds } from "./groups.ts";

/** `/openapi/v3`. Its links carry no hash, so no client keeps a document that a CRD's change has outdated. */
export function openApiIndex(cluster: Cluster): object {
  const paths = servedKinds(cluster).map(({ group, apiVersion }) => `${group ? "apis" : "api"}/${apiVersion}`);
  return { paths: Object.fromEntries(paths.map((path) => [path, { serverRelativeURL: `/openapi/v3/${path}` }])) };
}

export function openApiOf({ schemas, server }: Cluster, apiVersion: string): object | undefined {
  return openApiDocument(schemas, apiVersion, server.serves);
}
