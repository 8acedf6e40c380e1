import { describe, expect, test, vi } from "vitest";
import { CORE, DEFINITIONS, deployment, startCluster } from "../support/cluster.ts";
import { configMap } from "../support/objects.ts";

const MAPS = `${CORE}/configmaps`;
const SERVICES = `${CORE}/services`;

describe("restore", () => {
  test("undoes every write, past finalizers, and tells watchers", async () => {
    const { api, must, watch } = await startCluster({
      resources: [configMap({ a: "1" }), configMap({}, { name: "lost" })],
    });
    const snapshot = await api.snapshot();
    await must("PATCH", `${MAPS}/settings`, { data: { a: "2" } });
    await must("DELETE", `${MAPS}/lost`);
    const { metadata } = await must("POST", MAPS, { metadata: { name: "new", finalizers: ["example.com/hold"] } });
    const { take } = await watch(MAPS, `resourceVersion=${metadata.resourceVersion}`);

    await api.restore(snapshot);

    expect(await take(3)).toMatchObject([
      { type: "DELETED", object: { metadata: { name: "new" } } },
      { type: "ADDED", object: { metadata: { name: "lost" } } },
      { type: "MODIFIED", object: { data: { a: "1" } } },
    ]);
  });

  test("brings back a CRD with its objects, and takes them away", async () => {
    const { api, call, must } = await startCluster();
    const without = await api.snapshot();
    const versions = [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema: { type: "object" } } }];
    const spec = { group: "example.com", scope: "Cluster", names: { plural: "herds", kind: "Herd" }, versions };
    await must("POST", DEFINITIONS, { metadata: { name: "herds.example.com" }, spec });
    await must("POST", "/apis/example.com/v1/herds", {
      apiVersion: "example.com/v1",
      kind: "Herd",
      metadata: { name: "h" },
    });
    const whole = await api.snapshot();

    await api.restore(without);
    expect((await call("GET", "/apis/example.com/v1/herds")).code).toBe(404);
    await api.restore(whole);
    expect((await call("GET", "/apis/example.com/v1/herds/h")).code).toBe(200);
  });

  test("keeps node ports taken when two Services had swapped them", async () => {
    const service = (name, nodePort) => ({
      metadata: { name },
      spec: { type: "NodePort", ports: [{ port: 80, nodePort }] },
    });
    const { api, call, must } = await startCluster();
    await must("POST", SERVICES, service("a", 30001));
    await must("POST", SERVICES, service("b", 30002));
    const snapshot = await api.snapshot();
    await must("PATCH", `${SERVICES}/a`, service("a", 30003));
    await must("PATCH", `${SERVICES}/b`, service("b", 30001));

    await api.restore(snapshot);

    expect((await call("POST", SERVICES, service("c", 30001))).code).toBe(422);
  });

  test("refuses a snapshot that was not awaited, and deletes nothing", async () => {
    const { api, call } = await startCluster();

    await expect(api.restore(api.snapshot() as any)).rejects.toThrow("awaited");
    expect((await call("GET", CORE)).code).toBe(200);
  });
});

test("the record has clients' requests with their answers, and no controller's", async () => {
  const { api, call } = await startCluster();
  await call("POST", "/api/v1/namespaces", { metadata: { name: "shop" } });
  await api.as({ username: "guest" }).fetch(`https://cluster.example${MAPS}`);
  await call("GET", "/version");
  await api.settle();

  expect(api.requests()).toMatchObject([
    { verb: "create", resource: "namespaces", user: "admin", code: 201 },
    { verb: "list", resource: "configmaps", namespace: "default", user: "guest", code: 403 },
    { path: "/version", code: 200 },
  ]);
  expect(api.requests({ code: 403 })).toHaveLength(1);
});

describe("an injected fault", () => {
  test.each([
    { code: 409, reason: "Conflict", retryAfter: null },
    { code: 429, reason: "TooManyRequests", retryAfter: "1" },
    { code: 500, reason: "InternalError", retryAfter: null },
  ])("$code refuses only what matches, so many times", async ({ code, reason, retryAfter }) => {
    const { api, call, must } = await startCluster({ resources: [configMap({ a: "1" })] });
    api.fail({ verb: "patch", resource: "configmaps", code, times: 2 });
    const patch = () => call("PATCH", `${MAPS}/settings`, { data: { a: "2" } });

    const { body, headers } = await patch();

    expect([body.reason, headers.get("retry-after")]).toEqual([reason, retryAfter]);
    expect((await must("GET", `${MAPS}/settings`)).data).toEqual({ a: "1" });
    expect([(await patch()).code, (await patch()).code]).toEqual([code, 200]);
  });

  test("can be taken back", async () => {
    const { api, call } = await startCluster();
    const end = api.fail({ code: 503, times: Number.POSITIVE_INFINITY });
    expect((await call("GET", MAPS)).code).toBe(503);

    end();
    expect((await call("GET", MAPS)).code).toBe(200);
  });

  test.each([
    [{ verb: "PATCH", code: 409 }, "verb"],
    [{ resource: "deployments.apps", code: 409 }, "resource"],
    [{ kind: "Pod", code: 409 }, "kind"],
    [{ verb: "get" }, "code"],
  ])("%j is refused for its %s", async (fault, field) => {
    const { api } = await startCluster();

    expect(() => api.fail(fault as any)).toThrow(field);
  });
});

test.each([
  { expired: false, events: [] },
  { expired: true, events: [{ type: "ERROR", object: { code: 410 } }] },
])("a watch that is broken with expired: $expired ends", async ({ expired, events }) => {
  const { api, watch } = await startCluster();
  const { take } = await watch(MAPS);
  const rest = take();

  expect(api.breakWatches({ expired })).toBe(1);
  expect(await rest).toMatchObject(events);
  expect(api.breakWatches()).toBe(0);
});

test("the controllers settle under fake timers, and a closed cluster leaves none", async ({ onTestFinished }) => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const { api, must, watch } = await startCluster({ workloads: true, resources: [deployment()] });
  await watch(MAPS, "allowWatchBookmarks=true&timeoutSeconds=300");
  expect((await must("GET", `${CORE}/pods`)).items).toHaveLength(1);
  expect(vi.getTimerCount()).toBeGreaterThan(0);

  await api.close();

  expect(vi.getTimerCount()).toBe(0);
});
