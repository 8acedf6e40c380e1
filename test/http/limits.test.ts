import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { limitsFrom } from "../../src/http/load/limits.ts";
import { Room } from "../../src/http/load/room.ts";
import { reviewOf } from "../../src/testing/index.ts";
import { appWith, post } from "../support/app.ts";
import { configMap } from "../support/objects.ts";
import { until } from "../support/processes.ts";

const review = reviewOf(configMap());
const sized = (bytes) => ({ ...review, padding: "x".repeat(bytes) });
const stream = (app, source, headers = {}) =>
  app.request("/validate", { method: "POST", headers, body: new ReadableStream(source), duplex: "half" });

/** An app whose validator holds each request until it is released. */
async function holdingApp(limits) {
  const held = [];
  const plugins = [{ name: "hold", validate: () => new Promise((release) => held.push(release)) }];
  return { app: await appWith({ plugins }, { limits }), held };
}

test("a review of 12.6 MB is judged", async () => {
  expect((await post(await appWith(), "/validate", sized(12_600_000))).response.allowed).toBe(true);
});

test("a declared length past the limit gets 413", async () => {
  const { json } = await post(await appWith(), "/validate", "{}", { "content-length": "40000001" });
  expect(json).toMatchObject({ code: 413, reason: "RequestEntityTooLarge" });
});

test("an endless chunked body gets 413 without being read on", async () => {
  let chunks = 0;
  const pull = (controller) => controller.enqueue(new Uint8Array(1000).fill(32, 0, ++chunks));
  const answer = await stream(await appWith({}, { limits: { maxBodyBytes: 10_000 } }), { pull });
  expect(answer.status).toBe(413);
  expect(chunks).toBeLessThan(15);
});

test("a character split between chunks is kept", async () => {
  const app = await appWith({ plugins: [{ name: "echo", validate: ({ object, warn }) => warn(object.data.k) }] });
  const bytes = [...Buffer.from(JSON.stringify(reviewOf(configMap({ k: "é😀" }))))];
  const answer = await stream(app, {
    pull: (out) => (bytes.length ? out.enqueue(Uint8Array.of(bytes.shift())) : out.close()),
  });
  expect((await answer.json()).response.warnings).toEqual(["é😀"]);
});

test("a body of millions of tiny values gets 413 before it is parsed", async () => {
  expect((await post(await appWith(), "/validate", `[${"{},".repeat(1_300_000)}{}]`)).code).toBe(413);
});

test("a stalled body gets 408, and frees its place", async () => {
  const app = await appWith({}, { limits: { bodyTimeoutMs: 200, maxRequestsInFlight: 1 } });
  expect((await stream(app, {})).status).toBe(408);
  expect((await post(app, "/validate", review)).code).toBe(200);
});

test("stalled bodies that share a timer each get 408, and none before its time", async () => {
  const app = await appWith({}, { limits: { bodyTimeoutMs: 200 } });
  const lasting = { hasLastingTimers: true };
  const stall = async () => {
    const init = { method: "POST", headers: { "content-length": "9" }, body: new ReadableStream(), duplex: "half" };
    const started = performance.now();
    const { status } = await app.request("/validate", init, lasting);
    return [status, performance.now() - started >= 200];
  };
  // A timer that never fires must not end the watch for good.
  vi.useFakeTimers({ toFake: ["setTimeout"] });
  await app.request("/validate", { method: "POST", headers: { "content-length": "2" }, body: "{}" }, lasting);
  vi.useRealTimers();
  await sleep(150);

  const [first, second] = await Promise.all([stall(), sleep(150).then(stall)]);
  const afterPause = await sleep(150).then(stall);
  expect([first, second, afterPause]).toEqual(Array(3).fill([408, true]));
});

test.each([
  { name: "small bodies", stalled: 1100, declared: 1000 },
  { name: "bodies that would fill the memory", stalled: 600, declared: 128 * 1024 },
  { name: "chunked bodies", stalled: 1100, declared: undefined },
])("stalled uploads of $name give way to a complete request", async ({ stalled, declared }) => {
  const app = await appWith();
  const sources = [];
  const uploads = Array.from({ length: stalled }, () =>
    stream(app, { start: (source) => sources.push(source) }, declared && { "content-length": String(declared) }),
  );

  expect((await post(app, "/validate", review)).code).toBe(200);

  const held = Number(/^postern_in_flight_requests (\d+)/m.exec(await (await app.request("/metrics")).text())[1]);
  expect(held).toBeLessThan(Math.min(stalled, 1025));
  for (const source of sources) source.close();
  expect((await uploads[0]).status).toBe(429);
  await Promise.all(uploads);
});

test("a large upload that has stalled gives way to another", async () => {
  const app = await appWith({}, { limits: { maxBytesInFlight: 1_000_000 } });
  let source;
  const stalled = stream(app, { start: (given) => (source = given).enqueue(new Uint8Array(700_000)) });
  await sleep(600);

  expect((await post(app, "/validate", sized(200_000))).code).toBe(200);

  source.close();
  expect((await stalled).status).toBe(429);
});

test("a request that its host dropped loses its place at its deadline", () => {
  const room = new Room(limitsFrom({ maxRequestsInFlight: 1 }));
  room.startJudging(room.enter(undefined, performance.now() - 1));
  expect(room.enter(undefined, Infinity)).toBeDefined();
});

test("one request too many gets 429 with Retry-After", async () => {
  const { app, held } = await holdingApp({ maxRequestsInFlight: 1 });
  const first = post(app, "/validate", review);
  await until("the first request", () => held.length);
  const { code, headers } = await post(app, "/mutate", review);
  expect([code, headers.get("retry-after")]).toEqual([429, "1"]);
  held[0]();
  await first;
  expect((await post(app, "/mutate", review)).code).toBe(200);
});

test("large bodies cannot shut out small ones", async () => {
  const { app, held } = await holdingApp({ maxBytesInFlight: 1_000_000 });
  const first = post(app, "/validate", sized(700_000));
  await until("the first request", () => held.length);
  expect((await post(app, "/mutate", sized(200_000))).code).toBe(429);
  expect((await post(app, "/mutate", sized(100_000))).code).toBe(200);
  held[0]();
  await first;
});

test("a large body with no room is read to its end before its 429", async () => {
  const { app, held } = await holdingApp({ maxBytesInFlight: 1_000_000 });
  const first = post(app, "/validate", sized(700_000));
  await until("the first request", () => held.length);
  let chunks = 0;
  const pull = (out) => (++chunks < 100 ? out.enqueue(new Uint8Array(65_536)) : out.close());
  expect((await stream(app, { pull })).status).toBe(429);
  expect(chunks).toBe(100);
  held[0]();
  await first;
});

test("a body counts for what it takes once parsed", async () => {
  const { app, held } = await holdingApp({ maxBytesInFlight: 1_000_000 });
  const dense = { ...review, padding: Array.from({ length: 5000 }, () => ({})) };
  const first = post(app, "/validate", dense);
  await until("the first request", () => held.length);
  expect((await post(app, "/mutate", dense)).code).toBe(429);
  expect((await post(app, "/mutate", sized(JSON.stringify(dense).length))).code).toBe(200);
  held[0]();
  await first;
});

test("a limit must be a known one, above zero", async () => {
  await expect(appWith({}, { limits: { maxBodyBytes: Number.NaN } })).rejects.toThrow("limits.maxBodyBytes");
  await expect(appWith({}, { limits: { maxBytes: 1 } })).rejects.toThrow("limits.maxBytes: unknown key");
});

test("a body longer than it was declared is still held to the limit", async () => {
  const app = await appWith({}, { limits: { maxBodyBytes: 1000 } });
  expect((await post(app, "/validate", `"${"x".repeat(1000)}"`, { "content-length": "10" })).code).toBe(413);
});
