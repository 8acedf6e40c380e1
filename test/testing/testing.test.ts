import { describe, expect, test } from "vitest";
import { serve } from "../../adapters/node/serve.ts";
import { admitThrough, fakeCluster, reviewOf } from "../../src/testing/index.ts";
import "../../src/testing/vitest.ts";
import { appWith } from "../support/app.ts";
import { configMap, namespace, pod } from "../support/objects.ts";

const policy = { apiVersion: "example.com/v1", kind: "Policy", metadata: { name: "p" } };

describe("reviewOf", () => {
  const evicted = { operation: "CREATE", name: "web", resource: { resource: "pods" }, subResource: "eviction" };

  test.each([
    [
      pod(),
      {},
      { operation: "CREATE", namespace: "default", oldObject: null, object: { spec: { dnsPolicy: "ClusterFirst" } } },
    ],
    [pod(), { operation: "DELETE" }, { object: null, oldObject: { kind: "Pod" }, options: { kind: "DeleteOptions" } }],
    [pod(), { operation: "UPDATE", dryRun: true }, { dryRun: true, oldObject: { metadata: { name: "web" } } }],
    [namespace("team"), {}, { namespace: "team", resource: { group: "", version: "v1", resource: "namespaces" } }],
    [pod(), { subResource: "exec" }, { operation: "CONNECT", name: "web", object: { kind: "PodExecOptions" } }],
    [pod(), { subResource: "eviction" }, { ...evicted, object: { kind: "Eviction", metadata: { name: "web" } } }],
    [{ apiVersion: "policy/v1", kind: "Eviction", metadata: { name: "web" } }, {}, evicted],
    [{ apiVersion: "v1", kind: "PodAttachOptions" }, { name: "web" }, { operation: "CONNECT", subResource: "attach" }],
    [pod(), { subResource: "status" }, { operation: "UPDATE", oldObject: { kind: "Pod" } }],
    [policy, {}, { resource: { group: "example.com", resource: "policies" } }],
  ])("%#", (manifest, options, request) => expect(reviewOf(manifest, options).request).toMatchObject(request));

  test("refuses what no API server would send", () => {
    expect(() => reviewOf(pod({ containers: "web" }))).toThrow("spec.containers");
  });
});

describe("admitThrough", () => {
  const answering = (response) => async (request) => {
    const { request: sent, ...header } = await request.json();
    return Response.json({ ...header, response: { uid: sent.uid, ...response } });
  };

  test("says why a URL cannot be called", async () => {
    const server = await serve(await appWith({}), { host: "127.0.0.1", port: 0 });
    await server.close({ delaySeconds: 0 });
    const result = await admitThrough(`http://127.0.0.1:${server.port}`, { object: configMap() });
    expect(result).toBeDenied({ code: 500, message: /cannot call http:.*ECONNREFUSED/ });
  });

  test("mutates, then validates the patched object", async () => {
    const plugin = {
      name: "p",
      mutate: ({ object }) => (object.data.a = "é"),
      validate: ({ object, warn }) => warn(object.data.a),
    };
    const result = await admitThrough(await appWith({ plugins: [plugin] }), { object: configMap({ k: "v" }) });
    expect(result).toMatchObject({ object: { data: { a: "é" } }, warnings: ["é"] });
  });

  test.each([
    [
      { allowed: false, status: { message: "no" } },
      { code: 400, message: "no", by: "/mutate" },
    ],
    [
      { allowed: true, uid: "other" },
      { code: 500, message: "uid" },
    ],
    [{ allowed: true, patch: "W10=" }, { message: "together" }],
    [
      { allowed: true, patch: "W10=", patchType: "JSONPatch" },
      { by: "/validate", message: "must not answer with a patch" },
    ],
  ])("treats %j as the API server would", async (response, denial) => {
    expect(await admitThrough(answering(response), { object: policy })).toBeDenied(denial);
  });
});

describe("matchers", async () => {
  const app = await appWith({
    plugins: [{ name: "p", validate: ({ deny }) => [deny("too big", { field: "data" }), deny("late")] }],
  });
  const result = await admitThrough(app, { object: configMap() });

  test("a failure shows who denied and why", () => {
    expect(() => expect(result).toBeAdmitted()).toThrow('denied by plugin "/validate" (403):\n  data: too big\n  late');
  });

  test("field and message must meet in one fault", () => {
    expect(result).toBeDenied({ field: "data", message: /big/ });
    expect(() => expect(result).toBeDenied({ field: "data", message: "late" })).toThrow(
      'with field "data", message "late"',
    );
  });

  test("a forgotten await cannot pass", () => {
    expect(() => expect(Promise.resolve(result)).not.toBeAdmitted()).toThrow("await it first");
  });
});

test("a fake cluster lags until it catches up, but confirms a miss", async () => {
  const cluster = fakeCluster([configMap({}, { name: "old" })]);
  const names = async () => (await cluster.list("v1/ConfigMap", "default")).map(({ metadata }) => metadata.name);
  cluster.lag();
  cluster.apply(configMap({}, { name: "new" }));
  cluster.remove("v1/ConfigMap", "old");
  expect(await names()).toEqual(["old"]);
  expect(await cluster.get("v1/ConfigMap", "new", "default")).toBeDefined();
  cluster.catchUp();
  expect(await names()).toEqual(["new"]);
});
