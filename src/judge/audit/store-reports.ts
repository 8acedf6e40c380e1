import { unlessMissing } from "../../cluster/api-error.ts";
import type { ApiClient } from "../../cluster/client.ts";
import { sendJson } from "../../cluster/connection.ts";
import { resourcePath } from "../../cluster/resource.ts";
import { queryOf } from "../../cluster/scopes.ts";
import { type KubeObject, kindNameOf } from "../../kube/objects.ts";
import { messageOf } from "../../kube/status.ts";
import { REPORT_LABELS, REPORT_NAME, type ReportApi } from "./policy-reports.ts";

/** Applies each report, and gives what went wrong. A namespace that refuses its report does not hold up the rest. */
export async function storeReports(client: ApiClient, reports: readonly KubeObject[]): Promise<string[]> {
  const problems: string[] = [];
  for (const report of reports) {
    const path = await pathOf(client, report);
    const headers = { "content-type": "application/apply-patch+yaml" };
    const query = { fieldManager: "postern", force: "true" };
    await sendJson(client.connection, { method: "PATCH", path, headers, query, body: report }).catch((error) =>
      problems.push(messageOf(error)),
    );
  }
  return problems;
}

/** Removes an earlier audit's reports for the namespaces in which nothing is left to report on. */
export async function removeStaleReports(
  client: ApiClient,
  { apiVersion, kind }: ReportApi,
  namespace: string,
  current: readonly KubeObject[],
): Promise<void> {
  const reported = new Set(current.map(({ metadata }) => metadata.namespace));
  for (const each of namespace ? [kind] : [kind, `Cluster${kind}`]) {
    for await (const { objects } of client.select(ours(`${apiVersion}/${each}`, namespace))) {
      for (const stale of objects.filter(({ metadata }) => !reported.has(metadata.namespace))) {
        await unlessMissing(sendJson(client.connection, { method: "DELETE", path: await pathOf(client, stale) }));
      }
    }
  }
}

function ours(kind: string, namespace: string): Parameters<ApiClient["select"]>[0] {
  return queryOf({ kind, namespace, name: REPORT_NAME, selector: { matchLabels: REPORT_LABELS } });
}

async function pathOf(client: ApiClient, report: KubeObject): Promise<string> {
  const resource = await client.resource(kindNameOf(report));
  if (!resource)
    throw new Error(`the cluster does not serve ${kindNameOf(report)}: install its CustomResourceDefinition`);
  return resourcePath(resource, report.metadata.namespace ?? "", REPORT_NAME);
}
