import { expect, test } from "vitest";
import { PolicyReports, REPORT_APIS } from "../../src/judge/audit/policy-reports.ts";

const rule = { id: "policy/shop/pinned", description: "" };
const resultIn = (namespace, severity?, message = "pin it"): any => ({
  verdict: severity === "error" ? "denied" : "admitted",
  object: { apiVersion: "v1", kind: "Pod", namespace, name: "web" },
  findings: severity ? [{ severity, message, rule }] : [],
});

function reportsOf(results, api: any = REPORT_APIS.openreports): any[] {
  const reports = new PolicyReports(api, new Date(5000));
  for (const result of results) reports.add(result);
  return reports.objects();
}

test("each namespace gets a report, and so do the objects without one", () => {
  const results = [resultIn("shop", "error"), resultIn("shop"), resultIn(undefined, "warning")];
  expect(reportsOf(results, REPORT_APIS.wgpolicyk8s)).toMatchObject([
    {
      apiVersion: "wgpolicyk8s.io/v1alpha2",
      kind: "PolicyReport",
      metadata: { namespace: "shop" },
      summary: { pass: 1, fail: 1 },
      results: [
        {
          policy: "shop/pinned",
          result: "fail",
          message: "pin it",
          resources: [{ name: "web" }],
          timestamp: { seconds: 5 },
        },
      ],
    },
    { kind: "ClusterPolicyReport", summary: { warn: 1 } },
  ]);
});

test.each(["short", "é".repeat(5000)])(
  "a report is bounded, counts all, and keeps what is most urgent: %#",
  (message) => {
    const warnings = Array.from({ length: 3000 }, () => resultIn("shop", "warning", message));
    const [{ summary, results, metadata }] = reportsOf([...warnings, resultIn("shop", "error")]);
    expect(summary).toMatchObject({ warn: 3000, fail: 1 });
    expect(results[0].result).toBe("fail");
    expect(results.length).toBeLessThanOrEqual(1000);
    expect(Buffer.byteLength(JSON.stringify(results))).toBeLessThan(530_000);
    expect(Object.values(metadata.annotations)).toEqual([String(3001 - results.length)]);
  },
);
