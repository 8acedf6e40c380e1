import { describe, expect, test } from "vitest";
import pack from "../../schemas/1.34.ts";
import { deepFreeze } from "../../src/kube/json.ts";
import { clientSideApply } from "../../src/patch/client-side-apply.ts";
import { jsonPatch } from "../../src/patch/json-patch.ts";
import { LAST_APPLIED } from "../../src/patch/last-applied.ts";
import { mergePatch } from "../../src/patch/merge-patch.ts";
import { createSchemas } from "../../src/schema/catalog.ts";

const withCode = (code) => expect.objectContaining({ status: expect.objectContaining({ code }) });

describe("a JSON Patch request", () => {
  const object = deepFreeze({ a: { b: 1 }, text: "x".repeat(1000) });
  const repeat = (count, operation) => Array.from({ length: count }, () => operation);

  test("applies its operations in turn", () => {
    const operations = [
      { op: "test", path: "/a/absent", value: null },
      { op: "move", from: "/a/b", path: "/text" },
    ];
    expect(jsonPatch(object, operations)).toEqual({ a: {}, text: 1 });
  });

  test.each([
    ["no list", {}, 400],
    ["a path that is no text", [{ op: "remove", path: 1 }], 400],
    ["too many operations", repeat(10_001, { op: "test", path: "/a/b", value: 1 }), 413],
    ["a failed test", [{ op: "test", path: "/a/b", value: 2 }], 422],
    ["a move into itself", [{ op: "move", from: "/a", path: "/a/b" }], 422],
    ["copies past 3 MiB", repeat(4000, { op: "copy", from: "/text", path: "/more" }), 422],
    [
      "endless nesting",
      repeat(3000, [
        { op: "add", path: "/c", value: {} },
        { op: "move", from: "/a", path: "/c/a" },
        { op: "move", from: "/c", path: "/a" },
      ]).flat(),
      422,
    ],
  ])("is refused for %s", (_, body, code) => {
    expect(() => jsonPatch(object, body)).toThrow(withCode(code));
  });
});

test.each([
  ["merges maps", { a: { c: 2 } }, { a: { b: 1, c: 2 } }],
  ["removes with null", { a: null }, {}],
  ["drops the nulls of a new value", { c: [{ d: null }, null] }, { a: { b: 1 }, c: [{}, null] }],
  [
    "takes __proto__ for a key",
    JSON.parse('{"__proto__": {"b": 1}, "a": null}'),
    JSON.parse('{"__proto__": {"b": 1}}'),
  ],
])("a merge patch %s", (_, patch, result) => {
  expect(mergePatch(deepFreeze({ a: { b: 1 } }), patch)).toEqual(result);
});

describe("kubectl apply", () => {
  const kind = createSchemas(pack).find("apps/v1", "Deployment");
  const [a, b, c] = [{ name: "a" }, { name: "b" }, { name: "c" }];
  const containers = (...items) => ({ template: { spec: { containers: items } } });
  const applied = (schema, before, live, spec) =>
    clientSideApply(schema, deepFreeze({ ...clientSideApply(schema, undefined, { spec: before }), spec: live }), {
      spec,
    }).spec;

  test("records the manifest with its nulls, and creates the object without them", () => {
    expect(clientSideApply(kind, undefined, { spec: { b: "<", a: null } })).toEqual({
      metadata: {
        annotations: { [LAST_APPLIED]: '{"metadata":{"annotations":{}},"spec":{"a":null,"b":"\\u003c"}}\n' },
      },
      spec: { b: "<" },
    });
  });

  test.each([
    ["removes only what it applied", { paused: true }, { paused: true, replicas: 2 }, {}, { replicas: 2 }],
    ["removes with null what it did not apply", {}, { replicas: 2 }, { replicas: null }, {}],
    [
      "loses an item that was there twice",
      containers(a, a, b),
      containers(a, b),
      containers({ ...a, image: "x" }, b),
      containers(b),
    ],
    ["keeps another's item", containers(a, b), containers(c, a, b), containers(a), containers(c, a)],
    [
      "drops the other members of a union",
      {},
      { strategy: { rollingUpdate: {} } },
      { strategy: { type: "Recreate" } },
      { strategy: { type: "Recreate" } },
    ],
  ])("%s", (_, before, live, wanted, result) => {
    expect(applied(kind, before, live, wanted)).toEqual(result);
  });

  test("replaces the lists of a custom resource", () => {
    expect(applied(undefined, containers(a), containers(c, a), containers(b))).toEqual(containers(b));
  });
});
