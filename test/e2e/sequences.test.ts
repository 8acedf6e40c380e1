import { expect, test } from "vitest";
import { runSequences, summarize } from "../sequences/run.ts";
import { startApiServer } from "../support/api-server.ts";

/** Where the server takes a new version for a write that changes nothing that a client sent. */
const IDLE_WRITES = [
  // An apply of an empty list in the metadata, if the clock has ticked since the manager's last.
  /^(Pool|Route), PATCH apply.*resourceVersion$/,
  // The second write of one status through v1, which adds an average value of 0.
  /^HorizontalPodAutoscaler, PATCH .* status: .*resourceVersion$/,
];

test("the API answers sequences of calls as a real server does", async ({ onTestFinished }) => {
  const server = await startApiServer();
  onTestFinished(() => server.stop());

  const report = await runSequences({ server, seed: 1, calls: 1500 });

  const steady = report.disagreements.filter(({ signature }) => !IDLE_WRITES.some((known) => known.test(signature)));
  expect(steady.map(({ sequence, signature, detail }) => `${sequence}: ${signature}: ${detail}`)).toEqual([]);
  // A run that lacked one sort of answer would show nothing about it.
  for (const code of [200, 201, 404, 409, 422]) expect(report.codes[code], summarize(report)).toBeGreaterThan(30);
});
