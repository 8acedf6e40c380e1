import type { ApiClient } from "../../../src/cluster/client.ts";
import { PolicyReports, type ReportApi } from "../../../src/judge/audit/policy-reports.ts";
import { removeStaleReports, storeReports } from "../../../src/judge/audit/store-reports.ts";
import { safeJson } from "../../../src/judge/formats/json.ts";
import { addTo, counted, describeSummary, emptySummary, type Result } from "../../../src/judge/results/result.ts";
import type { Io } from "../command.ts";
import { notify } from "../report/report.ts";

/** Where the reports are to be stored, and the namespace that the audit was narrowed to, if any. */
interface Destination {
  readonly client: ApiClient;
  readonly namespace: string;
}

/** Prints an audit's reports as a List, or stores them. Gives the exit code. */
export async function writeReports(
  results: AsyncIterable<Result>,
  api: ReportApi,
  destination: Destination | undefined,
  io: Io,
): Promise<number> {
  const reports = new PolicyReports(api, new Date());
  const summary = emptySummary();
  for await (const result of results) {
    reports.add(result);
    addTo(summary, result);
    if (result.verdict === "failed") for (const { message } of result.findings) notify(io, message);
  }
  const items = reports.objects();
  if (!destination) {
    io.stdout.write(`${safeJson({ apiVersion: "v1", kind: "List", items })}\n`);
    return summary.failed > 0 ? 2 : Number(summary.denied > 0);
  }

  const { client, namespace } = destination;
  const problems = await storeReports(client, items);
  for (const problem of problems) notify(io, problem);
  // An audit that could not read everything cannot tell that a namespace is empty.
  if (summary.failed === 0) await removeStaleReports(client, api, namespace, items);
  io.stdout.write(`${describeSummary(summary)}. Stored ${counted(items.length - problems.length, "report")}.\n`);
  // A scheduled audit has done its job when it has reported a denial.
  return summary.failed + problems.length > 0 ? 2 : 0;
}
