import { X509Certificate } from "node:crypto";
import { expect, test } from "vitest";
import { caOf } from "../../../adapters/upkeep/issue.ts";
import { nextStep, startAfresh } from "../../../adapters/upkeep/rotation.ts";

const DAY = 86_400_000;
const hosts = ["postern.postern.svc", "127.0.0.1", "::1"];
const start = Date.now();
const { certificates: first } = await startAfresh(hosts, start, []);

async function step(present, { day = 0, ...circumstances } = {}) {
  const usual = { hosts, now: start + day * DAY, settled: true, renewalRequested: false };
  return (await nextStep(present, { ...usual, ...circumstances }))?.certificates;
}

test("leaves a certificate alone for two thirds of its year", async () => {
  expect(await step(first, { day: 243 })).toBeUndefined();
});

test.each([{ day: 244 }, { renewalRequested: true }])("with %o: trusts, then serves, then distrusts", async (cause) => {
  const { day } = cause;
  const staged = await step(first, cause);
  const { next } = staged;
  expect(staged).toEqual({ serving: first.serving, next, trusted: [caOf(first.serving), caOf(next)] });

  expect(await step(staged, { day, settled: false })).toBeUndefined();
  const switched = await step(staged, { day });
  expect(switched).toEqual({ serving: next, trusted: staged.trusted });

  expect(await step(switched, { day, settled: false })).toBeUndefined();
  const done = await step(switched, { day });
  expect(done).toEqual({ serving: next, trusted: [caOf(next)] });
  expect(await step(done, { day })).toBeUndefined();
});

test("replaces an expired certificate at once", async () => {
  const { serving, trusted } = await step(first, { day: 366, settled: false });

  expect(Date.parse(new X509Certificate(serving.cert).validTo)).toBeGreaterThan(start + 700 * DAY);
  expect(trusted).toContain(caOf(serving));
});

test("adds a new name in a way that satisfies replicas with either configuration", async () => {
  const widened = await step(first, { hosts: ["postern.example"] });

  expect(widened.serving).not.toEqual(first.serving);
  expect(await step(widened, { hosts: ["postern.example"], settled: false })).toBeUndefined();
  expect(await step(widened, { hosts, settled: false })).toBeUndefined();
});
