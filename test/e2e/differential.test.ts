import { expect, test } from "vitest";
import { describeFinding, summarize } from "../differential/report.ts";
import { runDifferential } from "../differential/run.ts";
import { startApiServer } from "../support/api-server.ts";
import { KUBERNETES_RELEASES } from "../support/programs.ts";

const CASES = 1500;

test.for(Object.keys(KUBERNETES_RELEASES))(
  "gives the answers of %s to variations of the seeds",
  async (version, context) => {
    const server = await startApiServer({ version });
    context.onTestFinished(() => server.stop());

    const report = await runDifferential({ server, seed: Number(version.slice(2)), cases: CASES });

    const findings = report.findings.filter(({ limit }) => !limit);
    const wrong = findings.filter(({ difference }) => difference.type.startsWith("wrongly"));
    expect(wrong.map(describeFinding)).toEqual([]);
    const differing = findings.reduce((sum, { count }) => sum + count, 0);
    expect(differing, findings.map(describeFinding).join("\n")).toBeLessThan(CASES / 100);
    // A run that lacked one sort of case would show nothing about it.
    const { admitted, updates, subResources, deletions, custom, policed, warned } = report;
    expect(Math.min(admitted, CASES - admitted, updates, subResources), summarize(report)).toBeGreaterThan(100);
    expect(Math.min(deletions, custom, policed, warned), summarize(report)).toBeGreaterThan(10);
  },
);
