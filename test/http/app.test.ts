import fc from "fast-check";
import jsonPatch from "fast-json-patch";
import { describe, expect, test } from "vitest";
import { reviewOf } from "../../src/testing/index.ts";
import { appWith, post } from "../support/app.ts";
import { apply, configMap, mutatingPolicy, pod, resourceRule, validatingPolicy } from "../support/objects.ts";

const withPlugin = (hooks, appOptions = {}) => appWith({ plugins: [{ name: "test", ...hooks }] }, appOptions);
const changed = (review, request) => ({ ...review, request: { ...review.request, ...request } });
const review = reviewOf(pod());

describe("answers", () => {
  test("an untouched object gets no patch", async () => {
    const { code, json } = await post(await withPlugin({ mutate() {} }), "/mutate", review);
    expect(code).toBe(200);
    expect(json).toEqual({
      apiVersion: review.apiVersion,
      kind: review.kind,
      response: { uid: review.request.uid, allowed: true },
    });
  });

  test("a patch holds only the change, and keeps what the pack does not know", async () => {
    const app = await withPlugin({
      mutate: ({ object }) => object.spec.containers.unshift({ name: "é😀", image: "s" }),
    });
    const { response, patch } = await post(
      app,
      "/mutate",
      changed(review, { object: pod({ fromTheFuture: 1, hostname: {} }) }),
    );
    expect(response.patchType).toBe("JSONPatch");
    expect(JSON.parse(patch)).toEqual([{ op: "add", path: "/spec/containers/0", value: { name: "é😀", image: "s" } }]);
  });

  test("an int64 stays exact", async () => {
    const app = await withPlugin({ mutate: ({ object: { spec } }) => (spec.activeDeadlineSeconds += 1n) });
    const { patch } = await post(
      app,
      "/mutate",
      changed(review, { object: pod({ activeDeadlineSeconds: 2n ** 62n }) }),
    );
    expect(patch).toContain(`"value":${2n ** 62n + 1n}`);
  });

  test("a mistyped patch is the plugin's failure, and is never sent", async () => {
    const app = await withPlugin({ mutate: ({ object }) => (object.spec.hostNetwork = "yes") });
    const { response } = await post(app, "/mutate", review);
    expect(response).toMatchObject({
      allowed: false,
      status: { code: 500, message: expect.stringMatching(/^test: .*hostNetwork/) },
    });
    expect(response).not.toHaveProperty("patch");
  });

  test("a kind needs no schema", async () => {
    const app = await withPlugin({ mutate: ({ object }) => (object.size = 2) });
    const { patch } = await post(
      app,
      "/mutate",
      reviewOf({ apiVersion: "example.com/v1", kind: "Widget", metadata: { name: "w" } }),
    );
    expect(JSON.parse(patch)).toEqual([{ op: "add", path: "/size", value: 2 }]);
  });

  test("warnings and audit keys take a form that the API server keeps", async () => {
    const validate = ({ warn, audit, deny }) => [
      warn("a\nb"),
      warn("a\nb"),
      audit("why not?", "v"),
      deny("no", { code: 200 }),
    ];
    const { response } = await post(await withPlugin({ validate }), "/validate", review);
    expect(response).toMatchObject({
      warnings: ["a b"],
      auditAnnotations: { "test.why_not": "v" },
      status: { code: 403 },
    });
  });

  test("?timeout= is the deadline", async () => {
    const { response } = await post(
      await withPlugin({ validate: () => new Promise(() => {}) }),
      "/validate?timeout=30ms",
      review,
    );
    expect(response.status.message).toMatch(/^test: .*timed out/);
  });

  test("/admit runs the whole pipeline", async () => {
    const app = await appWith();
    const { json } = await post(app, "/admit", { object: pod() });
    expect(json).toMatchObject({ allowed: true, object: { spec: { priority: 0 } }, patch: expect.any(Array) });
    expect(await post(app, "/admit", { object: pod({ containers: [] }) })).toMatchObject({
      code: 200,
      json: { status: { code: 422 } },
    });
    expect((await post(app, "/admit", {})).code).toBe(400);
  });

  test("probes, and a Status for what is no route", async () => {
    const app = await appWith({ cluster: { ready: () => false } });
    const codes = await Promise.all(
      ["/healthz", "/readyz", "/mutate", "/other"].map(async (path) => (await app.request(path)).status),
    );
    expect(codes).toEqual([200, 503, 405, 404]);
  });
});

describe("default matching", () => {
  const exec = { apiVersion: "v1", kind: "PodExecOptions", command: ["sh"] };
  const eviction = { apiVersion: "policy/v1", kind: "Eviction", metadata: { name: "web" } };

  test.each([
    ["CREATE", {}, pod(), {}, "mutate validate"],
    ["a Pod's UPDATE", {}, pod(), { operation: "UPDATE" }, "validate"],
    ["another UPDATE", {}, configMap(), { operation: "UPDATE" }, "mutate validate"],
    ["ephemeralcontainers", {}, pod(), { operation: "UPDATE", subResource: "ephemeralcontainers" }, "validate"],
    ["status", {}, pod(), { operation: "UPDATE", subResource: "status" }, ""],
    ["DELETE", { operations: ["DELETE"] }, pod(), { operation: "DELETE" }, "validate"],
    ["exec", { kinds: ["v1/Pod"] }, exec, { operation: "CONNECT", subResource: "exec" }, ""],
    [
      "exec by name",
      { kinds: ["v1/PodExecOptions"], operations: ["CONNECT"] },
      exec,
      { operation: "CONNECT", subResource: "exec" },
      "mutate validate",
    ],
    ["eviction", {}, eviction, { subResource: "eviction" }, ""],
    ["eviction by name", { kinds: ["policy/v1/Eviction"] }, eviction, { subResource: "eviction" }, "mutate validate"],
  ])("%s", async (_, match, object, options, want) => {
    const ran = [];
    const app = await withPlugin({ match, mutate: () => ran.push("mutate"), validate: () => ran.push("validate") });
    for (const path of ["/mutate", "/validate"]) {
      expect((await post(app, path, reviewOf(object, options))).response.allowed).toBe(true);
    }
    expect(ran.join(" ")).toBe(want);
  });
});

describe("malformed reviews", () => {
  test.each([
    ["", "not JSON"],
    ["[]", "must be a JSON object"],
    [{ ...review, apiVersion: "v1" }, "apiVersion"],
    [{ ...review, request: null }, "request: expected an object"],
    [changed(review, { uid: 1 }), "request.uid"],
    [changed(review, { operation: "PATCH" }), "request.operation"],
    [changed(review, { kind: "Pod" }), "request.kind"],
    [changed(review, { object: null }), "request.object"],
    [changed(review, { object: { metadata: { labels: [] } } }), "request.object.metadata.labels"],
    ["[".repeat(100_000), "nests more than 1000"],
    [`${'{"":'.repeat(1000)}{}${"}".repeat(1000)}`, "nests more than 1000"],
    [`${'[{"":'.repeat(500)}[]${"}]".repeat(500)}`, "nests more than 1000"],
  ])("%# gets a 400 that names the fault", async (body, fault) => {
    expect(await post(await appWith(), "/validate", body)).toMatchObject({
      code: 400,
      json: { kind: "Status", reason: "BadRequest", message: expect.stringContaining(fault) },
    });
  });

  test("brackets inside a string are no nesting", async () => {
    expect((await post(await appWith(), "/validate", reviewOf(configMap({ k: '\\"[{'.repeat(5000) })))).code).toBe(200);
  });
});

describe("properties", () => {
  const paths = (value, path = "") =>
    value && typeof value === "object"
      ? [path, ...Object.keys(value).flatMap((key) => paths(value[key], `${path}/${key}`))]
      : [path];
  const withValue = (document, path, value) =>
    jsonPatch.applyPatch(structuredClone(document), [{ op: "replace", path, value }]).newDocument;

  test("no JSON value, anywhere in a request, makes the app throw or answer 500", async () => {
    const match = { resourceRules: [resourceRule(["*/*"])], objectSelector: { matchLabels: { app: "web" } } };
    const app = await appWith({
      resources: [
        ...validatingPolicy("v", {
          match,
          validations: [{ expression: "request.name != object.spec.containers[0].name" }],
        }),
        ...mutatingPolicy("m", { match, mutations: [apply('Object{metadata: Object.metadata{labels: {"a": "b"}}}')] }),
      ],
      plugins: [{ name: "p", mutate: ({ object }) => object.spec.containers.pop() }],
      exemptions: [{ reason: "r", names: ["x"], labels: { a: "c" }, users: ["u"] }],
    });
    const object = pod(
      {},
      { labels: { app: "web" }, finalizers: ["a.example/b"], deletionTimestamp: "2025-01-01T00:00:00Z" },
    );
    const update = reviewOf(object, { operation: "UPDATE" });
    const bodies = { "/mutate": update, "/validate": update, "/admit": update.request };

    for (const [route, body] of Object.entries(bodies)) {
      const property = fc.asyncProperty(
        fc.constantFrom(...paths(body)),
        fc.jsonValue({ maxDepth: 2 }),
        async (path, value) => {
          expect([200, 400]).toContain((await post(app, route, JSON.stringify(withValue(body, path, value)))).code);
        },
      );
      await fc.assert(property, { seed: 11, numRuns: 700 });
    }
  });

  test("applying the returned patch gives the mutated object", async () => {
    let wanted;
    const app = await withPlugin({ mutate: ({ object }) => (object.spec = structuredClone(wanted)) });
    const spec = fc
      .json({ maxDepth: 3 })
      .filter((text) => !/__proto__|\d{16}/.test(text))
      .map((text) => JSON.parse(text));
    const sent = reviewOf({ apiVersion: "example.com/v1", kind: "Widget", metadata: { name: "w" } });
    const property = fc.asyncProperty(spec, spec, async (before, after) => {
      wanted = after;
      const object = { ...sent.request.object, spec: before };
      const { patch = "[]" } = await post(app, "/mutate", changed(sent, { object }));
      expect(jsonPatch.applyPatch(object, JSON.parse(patch), true).newDocument.spec).toEqual(after);
    });
    await fc.assert(property, { seed: 12, numRuns: 400 });
  });
});
