import { describe, expect, test } from "vitest";
import pack from "../../schemas/1.34.ts";
import { copy, deepFreeze } from "../../src/kube/json.ts";
import { applyConfiguration } from "../../src/patch/apply-configuration.ts";
import { strategicMerge } from "../../src/patch/strategic-merge.ts";
import { createSchemas } from "../../src/schema/catalog.ts";
import { inspectPartial, mistypedFields } from "../../src/schema/decode/inspect.ts";

const { root } = createSchemas(pack).find("v1", "Pod");
const a = { name: "a", image: "a:1", args: ["x"], ports: [{ containerPort: 80, protocol: "TCP" }] };
const [b, c] = [{ name: "b" }, { name: "c" }];
const pod = deepFreeze({ metadata: { labels: { a: "1" }, finalizers: ["x", "y"] }, spec: { containers: [a, b] } });
const containers = (...items) => ({ spec: { containers: items } });
const metadata = (fields) => ({ metadata: { ...pod.metadata, ...fields } });

describe("an apply configuration", () => {
  test.each([
    ["merges maps", { metadata: { labels: { b: "2" } } }, metadata({ labels: { a: "1", b: "2" } })],
    ["adds to a set", { metadata: { finalizers: ["z"] } }, metadata({ finalizers: ["x", "y", "z"] })],
    ["appends a new item", containers(c), containers(a, b, c)],
    ["keeps the order that it gives", containers(c, { name: "a" }), containers(c, a, b)],
    [
      "finds an item by a key's default",
      containers({ name: "a", ports: [{ containerPort: 80, name: "http" }] }),
      containers({ ...a, ports: [{ ...a.ports[0], name: "http" }] }, b),
    ],
  ])("%s", (_, configuration, changes) => {
    const object = copy(pod);
    expect(applyConfiguration(root, object, configuration)).toBe(true);
    expect(object).toEqual({ ...pod, ...changes });
  });

  test("says when it changed nothing", () => {
    expect(applyConfiguration(root, pod, containers({ name: "a", image: "a:1" }))).toBe(false);
  });

  test.each([
    [containers({ name: "a", args: ["y"] }), "atomic list"],
    [containers("a"), "needs name"],
    [containers(c, c), "repeats"],
    [containers({ name: "a", imagee: "x" }), 'did you mean "image"'],
    [{ metadata: { labels: { a: 1 } } }, "expected a string"],
  ])("refuses %j", (configuration, message) => {
    expect(() => applyConfiguration(root, pod, configuration)).toThrow(message);
  });

  test("does not guess how a list without a schema merges", () => {
    expect(() => applyConfiguration(undefined, pod, containers(c))).toThrow("no schema says how this list merges");
  });
});

describe("a strategic merge patch", () => {
  test.each([
    ["removes with null", { metadata: { labels: { a: null } } }, metadata({ labels: {} })],
    ["replaces a list without a key", containers({ name: "a", args: ["y"] }), containers({ ...a, args: ["y"] }, b)],
    ["puts a new item first", containers(c), containers(c, a, b)],
    ["deletes an item", containers({ name: "a", $patch: "delete" }), containers(b)],
    ["replaces a keyed list", containers(c, { $patch: "replace" }), containers(c)],
    ["orders items", { spec: { "$setElementOrder/containers": [b, { name: "a" }] } }, containers(b, a)],
    [
      "deletes from a set",
      { metadata: { "$deleteFromPrimitiveList/finalizers": ["x"] } },
      metadata({ finalizers: ["y"] }),
    ],
    ["retains keys", { metadata: { $retainKeys: ["labels"] } }, { metadata: { labels: { a: "1" } } }],
  ])("%s", (_, patch, changes) => {
    expect(strategicMerge(root, pod, patch)).toEqual({ ...pod, ...changes });
  });

  test.each([
    [containers({ image: "x" }), "expected every item to have name"],
    [{ spec: { $patch: "merge" } }, "expected $patch to be"],
  ])("refuses %j", (patch, message) => {
    expect(() => strategicMerge(root, pod, patch)).toThrow(message);
  });
});

describe("inspecting", () => {
  const partial = containers({ imagee: "a", tty: "{{ .tty }}", stdin: "yes", env: null });

  test("a partial object may hold placeholders", () => {
    expect(inspectPartial(root, partial, (text) => text.startsWith("{{"))).toMatchObject({
      unknownFields: [{ path: "spec.containers[0].imagee", suggestion: "image" }],
      typeErrors: [{ field: "spec.containers[0].stdin" }],
    });
  });

  test("what a trusted object holds in the same place is not mistyped", () => {
    expect(mistypedFields(root, partial, containers({ stdin: "yes" }))).toMatchObject([
      { field: "spec.containers[0].tty" },
    ]);
  });
});
