import { afterAll, beforeAll, expect, test } from "vitest";
import { describeFinding } from "../differential/report.ts";
import { runDifferential } from "../differential/run.ts";
import { type ApiServer, startApiServer } from "../support/api-server.ts";

let server: ApiServer;
beforeAll(async () => {
  server = await startApiServer();
});
afterAll(() => server?.stop());

test("gives the server's verdict on variations of every seed", { timeout: 600_000 }, async () => {
  const report = await runDifferential({ call: server.request, isDisposable: true, seed: 1, cases: 2000 });

  const wrong = report.findings.filter(({ limit, difference }) => !limit && difference.type.startsWith("wrongly"));
  expect(wrong.map(describeFinding)).toEqual([]);
  expect(report.inFull / report.cases, report.findings.map(describeFinding).join("\n")).toBeGreaterThan(0.99);
  // A run that was all refusals, or all creates, would show little.
  expect(Math.min(report.admitted, report.cases - report.admitted, report.updates)).toBeGreaterThan(400);
});

test("finds a rule that only the server has, and shrinks the case to its cause", async () => {
  const refusal = { code: 422, message: "no logos", details: { causes: [{ field: "logo", reason: "Forbidden" }] } };
  async function call(method, path, body) {
    const answer = await server.request(method, path, body);
    const isRefused = method === "POST" && path.includes("dryRun") && answer.body.binaryData?.logo;
    return isRefused ? { status: 422, body: refusal } : answer;
  }

  const { findings } = await runDifferential({ call, isDisposable: true, seed: 1, cases: 40, kinds: ["ConfigMap"] });

  expect(findings[0].difference.signature).toBe("wrongly admitted: logo Forbidden");
  expect(findings[0].example.base).toEqual({
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: { name: expect.any(String) },
    binaryData: { logo: expect.any(String) },
  });
});
