import { expect, test } from "vitest";
import { runSequences, summarize } from "../sequences/run.ts";
import { startApiServer } from "../support/api-server.ts";

test("the API answers sequences of calls as a real server does", async ({ onTestFinished }) => {
  const server = await startApiServer();
  onTestFinished(() => server.stop());

  const report = await runSequences({ server, seed: 1, calls: 1500 });

  expect(report.disagreements.map(({ sequence, signature, detail }) => `${sequence}: ${signature}: ${detail}`)).toEqual(
    [],
  );
  // A run that lacked one sort of answer would show nothing about it.
  for (const code of [200, 201, 404, 409, 422]) expect(report.codes[code], summarize(report)).toBeGreaterThan(30);
});
