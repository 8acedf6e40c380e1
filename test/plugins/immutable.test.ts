import { expect, test } from "vitest";
import { immutable } from "../../src/plugins/index.ts";
import { objectOf, review } from "./objects.ts";

async function changedFields(options, before, after, request = {}) {
  const [oldObject, object] = [before, after].map((fields) => objectOf("example.com/v2/Disk", "disk", fields));
  const plugins = [immutable({ kinds: ["example.com/*/Disk"], paths: ["spec"], ...options })];
  const { status } = await review("/validate", object, { plugins }, { oldObject, ...request });
  return status?.details.causes.map(({ field }) => field) ?? [];
}

test.each([
  { name: "key order", before: { a: 1, b: 2 }, after: { b: 2, a: 1 }, want: [] },
  { name: "an empty string", before: { a: "" }, after: { b: "", c: null }, want: [] },
  { name: "false and zero", before: {}, after: { a: false, b: 0 }, want: ["spec.a", "spec.b"] },
  { name: "an empty map", before: {}, after: { a: {} }, want: ["spec.a"] },
  { name: "list order", before: { a: [1, 2] }, after: { a: [2, 1] }, want: ["spec.a[0]", "spec.a[1]"] },
  { name: "a longer list", before: { a: [1] }, after: { a: [1, 2] }, want: ["spec.a"] },
  { name: "an inherited name", before: {}, after: { constructor: "x" }, want: ["spec.constructor"] },
  { name: "a field outside the paths", paths: ["spec.a"], before: { a: 1, b: 1 }, after: { a: 1, b: 2 }, want: [] },
  {
    name: "a key with dots",
    paths: ["spec[a.example/b]"],
    before: {},
    after: { "a.example/b": "x" },
    want: ["spec[a.example/b]"],
  },
  {
    name: "each item",
    paths: ["spec.a[*].size"],
    before: { a: [{ size: 1, tag: 1 }, { size: 2 }] },
    after: { a: [{ size: 1, tag: 2 }] },
    want: ["spec.a[1].size"],
  },
  {
    name: "an exception",
    except: ["spec.a[*].tag"],
    before: { a: [{ tag: 1 }], b: 1 },
    after: { a: [{ tag: 2 }], b: 2 },
    want: ["spec.b"],
  },
  { name: "an exception's new parent", except: ["spec.a.tag"], before: {}, after: { a: { tag: 1 } }, want: [] },
  {
    name: "an exception's new sibling",
    except: ["spec.a.tag"],
    before: {},
    after: { a: { tag: 1, size: 1 } },
    want: ["spec.a.size"],
  },
  { name: "a later default", normalize: (_, old) => (old.spec.a ??= 1), before: {}, after: { a: 1 }, want: [] },
])("$name", async ({ name: _, before, after, want, ...options }) => {
  expect(await changedFields(options, { spec: before }, { spec: after })).toEqual(want);
});

test.each([
  { dryRun: true, want: [] },
  { dryRun: false, want: ["spec"] },
])("the annotation on a request with dryRun $dryRun", async ({ dryRun, want }) => {
  const after = { metadata: { annotations: { preview: "" } }, spec: 2 };
  expect(await changedFields({ dryRunAnnotation: "preview" }, { spec: 1 }, after, { dryRun })).toEqual(want);
});

test("a refusal names at most ten fields", async () => {
  const [before, after] = [0, 1].map((value) => ({ spec: Array(500).fill(value) }));
  expect(await changedFields({}, before, after)).toHaveLength(10);
});
