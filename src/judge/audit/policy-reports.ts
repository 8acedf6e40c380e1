// An audit as the reports that Policy Reporter and other dashboards read: one for each namespace, and one for the rest.
import type { KubeObject } from "../../kube/objects.ts";
import { type Finding, type Result, remarksOf } from "../results/result.ts";

export const REPORT_APIS = {
  openreports: { apiVersion: "openreports.io/v1alpha1", kind: "Report" },
  wgpolicyk8s: { apiVersion: "wgpolicyk8s.io/v1alpha2", kind: "PolicyReport" },
} as const;

export type ReportApi = (typeof REPORT_APIS)[keyof typeof REPORT_APIS];

export const REPORT_NAME = "postern";
export const REPORT_LABELS = { "app.kubernetes.io/managed-by": "postern" };

type Outcome = "fail" | "error" | "warn";

interface Entry {
  readonly result: Outcome;
  readonly [key: string]: unknown;
}

// A third of what etcd takes, as a report is stored beside its managedFields.
const MOST_BYTES = 512 * 1024;
const MOST_RESULTS = 1000;
const LONGEST_MESSAGE = 1000;
const BY_URGENCY: readonly Outcome[] = ["fail", "error", "warn"];

/** One namespace's part. The summary counts everything, and the results are the most urgent that fit. */
class Tally {
  readonly summary = { pass: 0, fail: 0, warn: 0, error: 0, skip: 0 };
  readonly #kept: Record<Outcome, { entry: Entry; bytes: number }[]> = { fail: [], error: [], warn: [] };
  #count = 0;
  #bytes = 0;

  add(entry: Entry): void {
    const bytes = new TextEncoder().encode(JSON.stringify(entry)).length;
    this.summary[entry.result]++;
    this.#kept[entry.result].push({ entry, bytes });
    this.#count++;
    this.#bytes += bytes;
    while (this.#count > MOST_RESULTS || this.#bytes > MOST_BYTES) {
      const leastUrgent = BY_URGENCY.findLast((outcome) => this.#kept[outcome].length > 0) as Outcome;
      this.#bytes -= this.#kept[leastUrgent].pop()?.bytes ?? 0;
      this.#count--;
    }
  }

  get results(): Entry[] {
    return BY_URGENCY.flatMap((outcome) => this.#kept[outcome].map(({ entry }) => entry));
  }
}

export class PolicyReports {
  readonly #api: ReportApi;
  readonly #timestamp: { seconds: number; nanos: number };
  readonly #tallies = new Map<string, Tally>();

  constructor(api: ReportApi, now: Date) {
    this.#api = api;
    this.#timestamp = { seconds: Math.floor(now.getTime() / 1000), nanos: 0 };
  }

  add(result: Result): void {
    const { verdict, object } = result;
    // A report of reports would grow with each run.
    if (Object.values(REPORT_APIS).some(({ apiVersion }) => apiVersion === object?.apiVersion)) return;
    const namespace = object?.namespace ?? "";
    const tally = this.#tallies.get(namespace) ?? new Tally();
    this.#tallies.set(namespace, tally);
    const remarks = remarksOf({ ...result, findings: result.findings.filter(({ severity }) => severity !== "note") });
    if (remarks.length === 0) tally.summary[verdict === "unchecked" ? "skip" : "pass"]++;
    for (const remark of remarks) tally.add(this.#entryFor(result, remark));
  }

  objects(): KubeObject[] {
    const { apiVersion, kind } = this.#api;
    return [...this.#tallies].map(([namespace, { summary, results }]) => {
      const omitted = summary.fail + summary.error + summary.warn - results.length;
      const annotations = omitted > 0 ? { "postern.internal/results-omitted": String(omitted) } : undefined;
      return {
        apiVersion,
        kind: namespace ? kind : `Cluster${kind}`,
        metadata: { name: REPORT_NAME, namespace: namespace || undefined, labels: REPORT_LABELS, annotations },
        summary,
        results,
      };
    });
  }

  #entryFor({ verdict, object }: Result, { severity, message, rule, field }: Finding): Entry {
    const refusal = verdict === "failed" ? "error" : "fail";
    return {
      source: "postern",
      policy: rule.id.slice(rule.id.indexOf("/") + 1),
      result: severity === "error" ? refusal : "warn",
      message: (field ? `${field}: ${message}` : message).slice(0, LONGEST_MESSAGE),
      resources: object && [object],
      timestamp: this.#timestamp,
    };
  }
}
