import { expect, test } from "vitest";
import { restReader } from "../../src/cluster/rest-reader.ts";
import { failure } from "../../src/kube/status.ts";
import { configMap, fakeApiServer, reply } from "../support/fake-api-server.ts";
import { until } from "../support/processes.ts";

const KIND = "v1/ConfigMap";
const team = { apiVersion: "v1", kind: "Namespace", metadata: { name: "team" } };
const objectCalls = (server) => server.calls.filter(({ path }) => path !== "/api/v1");

test("gives a frozen object, with exact integers and without managedFields", async () => {
  const object = configMap("a", { big: 2n ** 62n });
  const server = await fakeApiServer({ ...object, metadata: { ...object.metadata, managedFields: [{}] } });

  const found = await restReader(server).get(KIND, "a", "default");

  expect(found).toEqual({ ...object, metadata: { ...object.metadata, resourceVersion: "2" } });
  expect(Object.isFrozen(found.data)).toBe(true);
});

test("answers a second read from memory, without a promise", async () => {
  const reader = restReader(await fakeApiServer(configMap("a")));
  const first = await reader.get(KIND, "a", "default");

  expect(reader.get(KIND, "a", "default")).toBe(first);
  expect(reader.stats()).toMatchObject({ hits: 1, liveReads: 1, failures: 0 });
});

test("does not remember a miss", async () => {
  const server = await fakeApiServer();
  const reader = restReader(server);
  expect(await reader.get(KIND, "a", "default")).toBeUndefined();

  server.put(configMap("a"));

  expect(await reader.get(KIND, "a", "default")).toBeDefined();
});

test.each([
  { name: "a change", change: (server) => server.put(configMap("a", { v: "2" })), want: "2" },
  { name: "a deletion", change: (server) => server.remove(configMap("a")), want: undefined },
])("a live read sees $name, and corrects the cache", async ({ change, want }) => {
  const server = await fakeApiServer(configMap("a", { v: "1" }));
  const reader = restReader(server);
  const read = async (how) => (await reader.get(KIND, "a", "default", how))?.data.v;
  await read();
  change(server);

  expect([await read(), await read({ live: true }), await read()]).toEqual(["1", want, want]);
});

test("forgets an answer after its time", async () => {
  const server = await fakeApiServer(configMap("a"));
  const reader = restReader(server, { ttlSeconds: 0.02 });
  await reader.list(KIND, "default");
  server.put(configMap("b"));

  const list = await until("the list to expire", async () => (await reader.list(KIND, "default"))[1], 5000);

  expect(list.metadata.name).toBe("b");
});

test("keeps no more than maxBytes", async () => {
  const data = { text: "x".repeat(1000) };
  const reader = restReader(await fakeApiServer(configMap("a", data), configMap("b", data)), { maxBytes: 1500 });

  for (const name of ["a", "b", "b", "a"]) await reader.get(KIND, name, "default");

  expect(reader.stats()).toMatchObject({ hits: 1, liveReads: 3 });
});

test("ignores the namespace for a cluster-scoped kind", async () => {
  const reader = restReader(await fakeApiServer(team));

  for (const namespace of ["", "one", "two"]) {
    expect(await reader.get("v1/Namespace", "team", namespace)).toMatchObject(team);
  }

  expect(reader.stats().liveReads).toBe(1);
});

test("lists every page, typed, and sorted by namespace and name", async () => {
  const places = ["a-b/x", "a/z", "b/a", "a/y", "a/y-2"].map((place) => place.split("/"));
  const reader = restReader(await fakeApiServer(...places.map(([namespace, name]) => configMap(name, {}, namespace))));

  const all = await reader.list(KIND, "");

  expect(all.map(({ metadata }) => `${metadata.namespace}/${metadata.name}`)).toEqual([
    "a/y",
    "a/y-2",
    "a/z",
    "a-b/x",
    "b/a",
  ]);
  expect(all[0]).toMatchObject({ apiVersion: "v1", kind: "ConfigMap" });
  expect(await reader.list(KIND, "b")).toHaveLength(1);
});

test.each(["a?watch=true", "a#b", "system:a b", "ü"])("escapes the name %j", async (name) => {
  const reader = restReader(await fakeApiServer(configMap("a"), configMap(name)));

  expect((await reader.get(KIND, name, "default")).metadata.name).toBe(name);
});

test.each(["", ".", "..", "a/status", "../secrets/a", "a%2Fb", "\ud800"])("never asks for %j", async (text) => {
  const server = await fakeApiServer(configMap("a"));
  const reader = restReader(server);

  expect(await reader.get(KIND, text, "default")).toBeUndefined();
  expect(await reader.get(KIND, "a", text)).toBeUndefined();
  if (text) expect(await reader.list(KIND, text)).toEqual([]);
  expect(objectCalls(server)).toEqual([]);
});

test("a kind that is not served has no objects, until it is", async () => {
  const server = await fakeApiServer({ apiVersion: "example.com/v1", kind: "Widget", metadata: { name: "a" } });
  const reader = restReader(server);
  expect(await reader.list("example.com/v1/Widget", "")).toEqual([]);
  expect(await reader.get("example.com/v1/Widget", "a", "")).toBeUndefined();

  server.serve("example.com/v1", "Widget", false);

  expect(await reader.get("example.com/v1/Widget", "a", "")).toBeDefined();
});

test("a URL that answers 404 to everything is not an empty cluster", async () => {
  const reader = restReader({ url: `${(await fakeApiServer()).url}/wrong` });

  await expect(reader.list("example.com/v1/Widget", "")).rejects.toThrow("GET /api/v1: the API server answered 404");
});

test("a failed read rejects, and is counted and reported", async () => {
  const server = await fakeApiServer();
  server.intercept = ({ path }, response) => path.endsWith("/a") && reply(response, 403, failure(403, "no"));
  const errors = [];
  const reader = restReader(server, { onError: (error) => errors.push(error.message) });

  await expect(reader.get(KIND, "a", "default")).rejects.toThrow("403");

  expect(errors).toEqual(["GET /api/v1/namespaces/default/configmaps/a: the API server answered 403: no"]);
  expect(reader.stats().failures).toBe(1);
});

test.each([
  { shareCalls: true, calls: 1 },
  { shareCalls: false, calls: 5 },
])("with shareCalls $shareCalls, five reads at once make $calls", async ({ shareCalls, calls }) => {
  const server = await fakeApiServer(configMap("a"));
  const reader = restReader(server, { shareCalls });

  await Promise.all(Array.from({ length: 5 }, () => reader.get(KIND, "a", "default")));

  expect(objectCalls(server)).toHaveLength(calls);
});

test("refuses a connection without a URL at once", () => {
  expect(() => restReader({ url: "nope" })).toThrow("must start with https://");
});
