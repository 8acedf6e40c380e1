import { expect, onTestFinished, test } from "vitest";
import { describeFinding } from "../differential/report.ts";
import { runDifferential } from "../differential/run.ts";
import { startApiServer } from "../support/api-server.ts";
import { KUBERNETES_RELEASES } from "../support/programs.ts";

const CASES = 1500;
const SLOW = { timeout: 600_000 };

const reports = [];

async function started(version?: string) {
  const server = await startApiServer({ version });
  onTestFinished(() => server.stop());
  return server;
}

test.each(Object.keys(KUBERNETES_RELEASES))("gives the answers of %s to varied seeds", SLOW, async (version) => {
  const report = await runDifferential({
    server: await started(version),
    seed: Number(version.slice(2)),
    cases: CASES,
  });
  reports.push(report);

  const findings = report.findings.filter(({ limit }) => !limit);
  const wrong = findings.filter(({ difference }) => difference.type.startsWith("wrongly"));
  expect(wrong.map(describeFinding)).toEqual([]);
  const differing = findings.reduce((sum, { count }) => sum + count, 0);
  expect(differing, findings.map(describeFinding).join("\n")).toBeLessThan(CASES / 100);
});

test("those runs had every sort of case", () => {
  for (const sort of ["admitted", "updates", "subResources", "deletions", "custom", "policed", "warned"]) {
    const count = reports.reduce((sum, report) => sum + report[sort], 0);
    expect(count, sort).toBeGreaterThan(20);
    expect(count, sort).toBeLessThan(reports.length * CASES * 0.8);
  }
});

test("finds a rule that only the server has, and shrinks the case to its cause", SLOW, async () => {
  const server = await started();
  const refusal = { code: 422, message: "no logos", details: { causes: [{ field: "logo", reason: "Forbidden" }] } };
  async function request(method, path, body) {
    const answer = await server.request(method, path, body);
    const isRefused = method === "POST" && path.includes("dryRun") && answer.body.binaryData?.logo;
    return isRefused ? { status: 422, body: refusal } : answer;
  }

  const options = { server: { ...server, request }, seed: 1, cases: 200, kinds: ["ConfigMap"] };
  const [{ difference, example }] = (await runDifferential(options)).findings;

  expect(difference.signature).toBe("wrongly admitted: logo Forbidden");
  expect(example.request.object).toEqual({
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: { name: expect.any(String) },
    binaryData: { logo: expect.any(String) },
  });
});
