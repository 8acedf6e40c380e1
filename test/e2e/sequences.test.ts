import { expect, test } from "vitest";
import { runSequences, summarize } from "../sequences/run.ts";
import { startApiServer } from "../support/api-server.ts";

/** An apply of an empty list in the metadata takes a version if the clock has ticked, which may fall between the two calls. */
const CLOCK_RACE = /^(Pool|Route), PATCH apply.*resourceVersion$/;

test("the API answers sequences of calls as a real server does", async ({ onTestFinished }) => {
  const server = await startApiServer();
  onTestFinished(() => server.stop());

  const report = await runSequences({ server, seed: 1, calls: 1500 });

  const steady = report.disagreements.filter(({ signature }) => !CLOCK_RACE.test(signature));
  expect(steady.map(({ sequence, signature, detail }) => `${sequence}: ${signature}: ${detail}`)).toEqual([]);
  // A run that lacked one sort of answer would show nothing about it.
  for (const code of [200, 201, 404, 409, 422]) expect(report.codes[code], summarize(report)).toBeGreaterThan(30);
});
