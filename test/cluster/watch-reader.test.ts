import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { watchReader } from "../../src/cluster/watch-reader.ts";
import { failure } from "../../src/kube/status.ts";
import { configMap, fakeApiServer, reply } from "../support/fake-api-server.ts";
import { until } from "../support/processes.ts";

const KIND = "v1/ConfigMap";
const WIDGET = "example.com/v1/Widget";
const widget = (name) => ({ apiVersion: "example.com/v1", kind: "Widget", metadata: { name } });
const line = (type, object) => `${JSON.stringify({ type, object })}\n`;
const lists = (server) => server.calls.filter(({ query }) => query.limit && !query.continue);
const watches = (server) => server.calls.filter(({ query }) => query.watch);
const forbid = (response) => reply(response, 403, failure(403, "no access"));

function follow(server, kinds = [KIND], watchSeconds = 10, maxBytes = undefined) {
  const errors = [];
  const reader = watchReader(server, { watchSeconds, maxBytes, onError: (error) => errors.push(error.message) });
  onTestFinished(() => reader.close());
  reader.follow(kinds);
  const names = (kind = KIND) => {
    const list = reader.list(kind, "");
    // A promise is a live read, which says nothing of the cache.
    return Array.isArray(list) ? list.map(({ metadata }) => metadata.name) : void list.catch(() => {});
  };
  const holds = (want, kind) => until(`the cache to hold ${want}`, () => `${names(kind)}` === `${want}`, 20_000);
  return { reader, errors, names, holds };
}

async function watching(objects, watchSeconds?) {
  const server = await fakeApiServer(...objects);
  const followed = follow(server, [KIND], watchSeconds);
  await until("the watch", () => server.watches().length === 1);
  return { server, ...followed };
}

test("is ready only after the last page, and reads live until then", async () => {
  const server = await fakeApiServer(...["c", "a", "b"].map((name) => configMap(name)));
  let release;
  server.intercept = ({ query }) => query.continue && new Promise((resolve) => (release = resolve));
  const { reader, names } = follow(server);
  await until("the second page", () => release);

  expect(reader.ready()).toBe(false);
  expect(await reader.get(KIND, "c", "default")).toBeDefined();
  release();
  await until("readiness", reader.ready);
  expect(names()).toEqual(["a", "b", "c"]);
});

test("follows additions, changes and deletions without another call", async () => {
  const { server, reader, holds } = await watching([configMap("a"), configMap("b")]);
  expect(reader.list(KIND, "default")).toHaveLength(2);

  server.put({
    ...configMap("a"),
    metadata: { name: "a", namespace: "default", managedFields: [{}] },
    data: { v: "2" },
  });
  server.remove(configMap("b"));
  server.put(configMap("c", {}, "other"));
  await holds(["a", "c"]);

  expect(reader.list(KIND, "default")).toEqual([reader.get(KIND, "a", "default")]);
  expect(reader.get(KIND, "a", "default").data).toEqual({ v: "2" });
  expect(reader.get(KIND, "a", "default").metadata).not.toHaveProperty("managedFields");
  expect(reader.list(KIND, "empty")).toEqual([]);
  expect(reader.stats().liveReads).toBe(0);
});

test("reads an event that is split inside a character", async () => {
  const { server, holds, errors } = await watching([]);
  const bytes = Buffer.from(line("ADDED", configMap("€")));
  const cut = bytes.indexOf("€") + 1;

  server.emit("ConfigMap", bytes.subarray(0, cut));
  await sleep(20);
  server.emit("ConfigMap", bytes.subarray(cut));

  await holds(["€"]);
  expect(errors).toEqual([]);
});

test("confirms a miss, and obeys `live`, while the watch lags", async () => {
  const { server, reader } = await watching([configMap("a", { v: "1" })]);
  server.silent = true;
  server.put(configMap("a", { v: "2" }));
  server.put(configMap("b"));

  expect(reader.get(KIND, "a", "default").data.v).toBe("1");
  expect((await reader.get(KIND, "a", "default", { live: true })).data.v).toBe("2");
  expect(await reader.get(KIND, "b", "default")).toBeDefined();
  expect(await reader.list(KIND, "default", { live: true })).toHaveLength(2);
});

test.each([
  { name: "ends", end: (response) => response.end() },
  { name: "is cut inside an event", end: (response) => response.write('{"type":', () => response.destroy()) },
])("resumes from the last bookmark when a watch $name", async ({ end }) => {
  const { server, holds } = await watching([]);
  server.emit("ConfigMap", line("BOOKMARK", { metadata: { resourceVersion: "77" } }));
  server.emit("ConfigMap", line("ADDED", { metadata: { name: "a", resourceVersion: "78" } }));
  server.emit("ConfigMap", line("BOOKMARK", { metadata: { resourceVersion: "99" } }));
  await holds(["a"]);

  end(server.watches()[0]);

  expect((await until("another watch", () => watches(server)[1])).query.resourceVersion).toBe("99");
  expect(lists(server)).toHaveLength(1);
});

test("lists again after a 410, and drops what was deleted meanwhile", async () => {
  const { server, holds, errors } = await watching([configMap("a"), configMap("b")]);
  server.silent = true;
  server.remove(configMap("a"));

  server.emit("ConfigMap", line("ERROR", failure(410, "too old")));

  await until("another watch", () => watches(server)[1]);
  await holds(["b"]);
  expect(lists(server)).toHaveLength(2);
  expect(errors).toEqual([]);
});

test("starts a list again when its next page has expired", async () => {
  const server = await fakeApiServer(...["a", "b", "c"].map((name) => configMap(name)));
  server.intercept = ({ query }, response) => {
    if (!query.continue || lists(server).length > 1) return false;
    server.remove(configMap("a"));
    return reply(response, 410, failure(410, "expired"));
  };
  const { reader, names } = follow(server);

  await until("readiness", reader.ready);

  expect(names()).toEqual(["b", "c"]);
});

test("notices a silent watch, and catches up on another", async () => {
  const { server, holds, errors } = await watching([], 0.3);
  server.silent = true;
  server.put(configMap("a"));

  await holds(["a"]);

  await until("the report", () => errors.length > 0);
  expect(errors[0]).toContain("timed out after 400 ms");
});

test.each([
  { name: "breaks", end: (response) => response.destroy() },
  { name: "is ended early", end: (response) => response.end() },
])("reads live from when a watch $name until another is open", async ({ end }) => {
  const { server, reader, holds } = await watching([configMap("a", { v: "1" })]);
  let reopen;
  server.intercept = ({ query }) => query.watch && new Promise((resolve) => (reopen = resolve));
  end(server.watches()[0]);
  await until("another watch", () => reopen);
  server.put(configMap("a", { v: "2" }));
  server.put(configMap("b"));

  expect((await reader.get(KIND, "a", "default")).data.v).toBe("2");
  expect(await reader.list(KIND, "")).toHaveLength(2);
  reopen();
  await holds(["a", "b"]);
});

test("gives no stale answer in an outage, shows the cache's age, and recovers", async () => {
  const { server, reader, holds, errors } = await watching([configMap("a")], 3);
  server.intercept = (_, response) => reply(response, 500, "down");
  server.watches()[0].destroy();
  await until("failures", () => errors.length > 3 && reader.stats().ageSeconds[KIND] > 0.1);
  server.remove(configMap("a"));
  server.put(configMap("b"));

  await expect(reader.get(KIND, "a", "default")).rejects.toThrow("500");
  expect(reader.ready()).toBe(true);
  expect(reader.stats().failures).toBe(errors.length);
  server.intercept = () => false;
  await holds(["b"]);
});

test("reads live what outgrows the cache, and keeps the other kinds", async () => {
  const namespace = { apiVersion: "v1", kind: "Namespace", metadata: { name: "shop" } };
  const large = (name) => configMap(name, { v: "x".repeat(4000) });
  const server = await fakeApiServer(namespace, large("a"), large("b"));
  const { reader, errors } = follow(server, [KIND, "v1/Namespace"], 10, 10_000);
  await until("the watches", () => server.watches().length === 2);
  for (let change = 0; change < 5; change++) server.put(large("a"));
  server.remove(large("b"));
  server.put(large("c"));
  await until("the cache", () => reader.list(KIND, "")[1]?.metadata.name === "c");

  server.put(large("d"));

  await until("the watch to end", () => server.watches().length === 1);
  expect(errors).toEqual(["v1/ConfigMap does not fit in the cache of 10000 bytes, and is read live"]);
  expect(await reader.list(KIND, "")).toHaveLength(3);
  expect(reader.get("v1/Namespace", "shop", "")).toMatchObject(namespace);
});

test("becomes ready although a kind does not fit in the cache", async () => {
  const server = await fakeApiServer(...["a", "b", "c", "d", "e"].map((name) => configMap(name)));
  const { reader } = follow(server, [KIND], 10, 150);

  await until("readiness", reader.ready);

  expect(server.calls.filter(({ query }) => query.limit)).toHaveLength(1);
  expect(await reader.get(KIND, "e", "default")).toBeDefined();
});

const GOLD = { matchLabels: { tier: "gold" }, matchExpressions: [{ key: "old", operator: "DoesNotExist" }] };
const many = (scopeOf) => Array.from({ length: 40 }, (_, index) => scopeOf(`n${index}`));

test.each([
  { scopes: [{ namespace: "a", name: "b" }], want: ["/api/v1/namespaces/a/configmaps metadata.name=b"] },
  { scopes: [{ name: "a,b=c" }], want: ["/api/v1/configmaps metadata.name=a\\,b\\=c"] },
  { scopes: [{ selector: GOLD }, { selector: GOLD }], want: ["/api/v1/configmaps !old,tier in (gold)"] },
  { scopes: [{ selector: { matchLabels: { a: "b),c in (d" } } }], want: ["/api/v1/configmaps"] },
  { scopes: [{ namespace: "a", name: "b" }, { namespace: "a" }], want: ["/api/v1/namespaces/a/configmaps"] },
  { scopes: many((name) => ({ namespace: "a", name })), want: ["/api/v1/namespaces/a/configmaps"] },
  { scopes: many((namespace) => ({ namespace })), want: ["/api/v1/configmaps"] },
])("lists and watches only $want", async ({ scopes, want }) => {
  const server = await fakeApiServer();
  const { reader } = follow(
    server,
    scopes.map((scope) => ({ kind: KIND, ...scope })),
  );
  await until("the watch", () => reader.ready() && server.watches().length > 0);

  const asked = ({ path, query }) => `${path} ${query.fieldSelector ?? query.labelSelector ?? ""}`.trim();
  expect([lists(server).map(asked), watches(server).map(asked)]).toEqual([want, want]);
});

test.each([
  { scope: { selector: GOLD }, namespace: "a", selector: GOLD, liveReads: 0 },
  { scope: { namespace: "a" }, namespace: "a", selector: GOLD, liveReads: 0 },
  { scope: { selector: GOLD }, namespace: "a", selector: undefined, liveReads: 1 },
  { scope: { namespace: "a" }, namespace: "", selector: undefined, liveReads: 1 },
  { scope: { name: "b" }, namespace: "a", selector: undefined, liveReads: 1 },
])("lists from the cache only what it holds whole: %#", async ({ scope, namespace, selector, liveReads }) => {
  const server = await fakeApiServer();
  const { reader } = follow(server, [{ kind: KIND, ...scope }]);
  await until("the watch", () => server.watches().length > 0);

  await reader.list(KIND, namespace, { selector });

  expect(reader.stats().liveReads).toBe(liveReads);
});

test("asks for fewer objects when a page is too large", async () => {
  const server = await fakeApiServer(configMap("a"));
  server.intercept = ({ query }, response) => query.limit > 10 && reply(response, 200, " ".repeat(9 << 20));
  const { reader, holds, errors } = follow(server);
  await until("readiness", reader.ready);

  await holds(["a"]);
  expect(lists(server).map(({ query }) => query.limit)).toEqual(["500", "63", "8"]);
  expect(errors).toEqual([]);
});

test("does not call again before Retry-After, nor list again for it", async () => {
  const server = await fakeApiServer();
  server.intercept = ({ query }, response) => !!query.watch && reply(response, 429, "busy", { "retry-after": "60" });
  const { errors } = follow(server);
  await until("the refusal", () => errors.length > 0);

  await sleep(150);

  expect([lists(server).length, watches(server).length]).toEqual([1, 1]);
});

test("backs off from a watch that is closed at once", async () => {
  const server = await fakeApiServer();
  server.intercept = ({ query }, response) => !!query.watch && reply(response, 200, "");
  follow(server, [KIND], 60);
  await until("a watch", () => watches(server).length > 0);

  await sleep(150);

  expect(watches(server).length).toBeLessThan(6);
});

test("is ready without a kind that is not served, and picks it up later", async () => {
  const server = await fakeApiServer(widget("a"));
  const { reader, names, holds } = follow(server, [WIDGET], 0.3);
  await until("readiness", reader.ready);
  expect(names(WIDGET)).toEqual([]);

  server.serve("example.com/v1", "Widget", false);

  await holds(["a"], WIDGET);
  expect(reader.get(WIDGET, "a", "any-namespace")).toMatchObject(widget("a"));
});

test("polls a kind that cannot be watched", async () => {
  const server = await fakeApiServer();
  server.serve("example.com/v1", "Widget", false, ["get", "list"]);
  const { reader, holds } = follow(server, [WIDGET], 0.3);
  await until("readiness", reader.ready);

  server.put(widget("a"));

  await holds(["a"], WIDGET);
  expect(watches(server)).toEqual([]);
});

test("is not ready while a kind is forbidden, and says why", async () => {
  const server = await fakeApiServer();
  server.intercept = ({ query }, response) => !!query.limit && forbid(response);
  const { reader, errors } = follow(server);

  expect(await until("the report", () => errors[0])).toBe(
    "GET /api/v1/configmaps: the API server answered 403: no access",
  );
  expect(reader.ready()).toBe(false);
});

test("stays ready while a kind that an update added cannot be loaded", async () => {
  const { server, reader, errors } = await watching([]);
  server.intercept = (_, response) => forbid(response);

  reader.follow([KIND, "v1/Namespace"]);
  await until("the report", () => errors.length > 0);

  expect(reader.ready()).toBe(true);
  await expect(reader.list("v1/Namespace", "")).rejects.toThrow("403");
});

test.each([
  { name: "is no longer followed", stop: (reader) => reader.follow([]) },
  { name: "is closed", stop: (reader) => reader.close() },
])("ends the watch when a kind $name, and reads it live", async ({ stop }) => {
  const { server, reader, errors } = await watching([]);

  stop(reader);
  await until("the watch to end", () => server.watches().length === 0);
  server.put(configMap("a"));

  expect(await reader.list(KIND, "")).toHaveLength(1);
  expect(reader.stats().ageSeconds).toEqual({});
  expect(errors).toEqual([]);
});
