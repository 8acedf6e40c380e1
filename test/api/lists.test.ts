import fc from "fast-check";
import { afterEach, describe, expect, test, vi } from "vitest";
import { Refusal } from "../../src/api/errors.ts";
import { parseFieldSelector } from "../../src/api/selectors/fields.ts";
import { parseLabelSelector } from "../../src/api/selectors/labels.ts";
import { CORE, startCluster } from "../support/cluster.ts";
import { configMap, pod } from "../support/objects.ts";

const PODS = `${CORE}/pods`;
const named = (name, labels = {}, spec = {}) => pod(spec, { name, labels });
const namesOf = ({ items }) => items.map(({ metadata }) => metadata.name).join("");
const summary = (events) =>
  events.map(({ type, object }) => `${type} ${object.metadata.name ?? object.code ?? ""}`.trim());

afterEach(() => vi.useRealTimers());

test.each([
  ["labelSelector=tier=web", "a"],
  ["labelSelector=tier!=web", "bc"],
  ["labelSelector=tier in (web, db),!old", "a"],
  ["labelSelector=tier notin (web)", "bc"],
  ["labelSelector=old=", "b"],
  ["labelSelector=size>9", "c"],
  ["labelSelector=constructor", ""],
  ["fieldSelector=spec.nodeName=", "bc"],
  ["fieldSelector=spec.nodeName==n1,status.phase=Pending", "a"],
  ["fieldSelector=metadata.name!=a,spec.hostNetwork=false", "bc"],
])("%s selects %j", async (query, want) => {
  const resources = [
    named("c", { size: "10" }),
    named("a", { tier: "web" }, { nodeName: "n1" }),
    named("b", { tier: "db", old: "" }),
  ];
  const { must } = await startCluster({ resources });

  expect(namesOf(await must("GET", `${PODS}?${query}`))).toBe(want);
});

test.each([
  "labelSelector=a in",
  "labelSelector=a=b,",
  "labelSelector=a/b/c",
  "fieldSelector=a",
  "fieldSelector=spec.x=1",
  "limit=x",
  "continue=x",
])("%s is refused", async (query) => {
  expect((await (await startCluster()).call("GET", `${PODS}?${query}`)).code).toBe(400);
});

test.each([parseLabelSelector, parseFieldSelector])("%o reads any text, or refuses it", (parse) => {
  const piece = fc.constantFrom(..."=!<>(),\\ a1/", "in", "notin", "\ud800");
  const property = fc.property(fc.string({ unit: piece, maxLength: 12 }), (text) => {
    try {
      parse(text);
    } catch (error) {
      expect(error).toBeInstanceOf(Refusal);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

test.each([17, 40])("a list of %i, which is sent in pieces, is whole", async (count) => {
  const data = { text: "é😀".repeat(2000) };
  const resources = Array.from({ length: count }, (_, index) => ({
    ...configMap(data),
    metadata: { name: `m${index}` },
  }));
  const { must } = await startCluster({ resources });

  const { items } = await must("GET", `${CORE}/configmaps?fieldSelector=metadata.name!=kube-root-ca.crt`);

  expect(items.map((item) => item.data)).toEqual(Array(count).fill(data));
});

test("later pages show the objects as they were at the first", async () => {
  const { must } = await startCluster({ resources: [..."abcd"].map((name) => named(name)) });
  const first = await must("GET", `${PODS}?limit=2`);
  await must("DELETE", `${PODS}/c`);
  await must("POST", PODS, named("e"));
  await must("PATCH", `${PODS}/d`, { metadata: { labels: { late: "yes" } } });

  const second = await must("GET", `${PODS}?limit=5&continue=${first.metadata.continue}`);

  expect([namesOf(first), first.metadata.remainingItemCount, namesOf(second)]).toEqual(["ab", 2, "cd"]);
  expect(second.items[1].metadata.labels).toBeUndefined();
  expect(second.metadata).toEqual({ resourceVersion: first.metadata.resourceVersion });
});

describe("a watch", () => {
  test("resumes from a version, and sees objects enter and leave its selection", async () => {
    const { must, watch } = await startCluster({ resources: [named("a")] });
    const from = (await must("GET", PODS)).metadata.resourceVersion;
    const events = await watch(PODS, `resourceVersion=${from}&labelSelector=on`);
    for (const labels of [{ on: "1" }, { on: "2" }, null]) await must("PATCH", `${PODS}/a`, { metadata: { labels } });

    expect(summary(await events.take(3))).toEqual(["ADDED a", "MODIFIED a", "DELETED a"]);
  });

  test("marks the end of the initial events", async () => {
    const { must, watch } = await startCluster({ resources: [named("a")] });
    const events = await watch(
      PODS,
      "sendInitialEvents=true&resourceVersionMatch=NotOlderThan&allowWatchBookmarks=true",
    );
    await must("POST", PODS, named("b"));

    const seen = await events.take(3);

    expect(summary(seen)).toEqual(["ADDED a", "BOOKMARK", "ADDED b"]);
    expect(seen[1].object.metadata.annotations).toEqual({ "k8s.io/initial-events-end": "true" });
  });

  test("gets bookmarks, ends on time, and leaves no timer", async () => {
    const { watch } = await startCluster();
    vi.useFakeTimers({ toFake: ["setTimeout", "setInterval", "clearTimeout", "clearInterval"] });
    const events = await watch(PODS, "allowWatchBookmarks=true&timeoutSeconds=90");

    vi.advanceTimersByTime(60_000);
    expect(summary(await events.take(1))).toEqual(["BOOKMARK"]);
    vi.advanceTimersByTime(30_000);
    expect(summary(await events.take())).toEqual(["BOOKMARK"]);
    expect(vi.getTimerCount()).toBe(0);
  });

  test.each(["close", "cancel"])("leaves no timer after %s", async (how) => {
    const { api, watch } = await startCluster();
    vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
    const events = await watch(PODS, "allowWatchBookmarks=true");
    expect(vi.getTimerCount()).toBe(1);

    await (how === "close" ? api.close() : events.cancel());

    expect([vi.getTimerCount(), await events.take()]).toEqual([0, []]);
  });

  test("that does not read is dropped with 410 once history is gone, as are its pages, but no quiet resource is", async () => {
    const maps = `${CORE}/configmaps`;
    const { call, must, watch } = await startCluster({ resources: [configMap(), configMap({}, { name: "z" })] });
    const { resourceVersion, continue: token } = (await must("GET", `${maps}?limit=1`)).metadata;
    const [stalled, quiet] = [await watch(maps, `resourceVersion=${resourceVersion}`), await watch(PODS)];

    for (let count = 0; count < 40; count++)
      await must("PUT", `${maps}/settings`, configMap({ big: `${count}`.padEnd(1e6) }));
    await must("POST", PODS, named("a"));

    expect(summary(await stalled.take())).toEqual(["ERROR 410"]);
    expect((await call("GET", `${maps}?continue=${token}`)).body.reason).toBe("Expired");
    expect(summary(await quiet.take(1))).toEqual(["ADDED a"]);
  });
});
