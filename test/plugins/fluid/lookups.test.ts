import { expect, test } from "vitest";
import { ALLOWED, admit, admitted, claim, denied, review } from "../objects.ts";
import { dataset, reader, SERVERFUL, SERVERLESS, withDatasets } from "./cluster.ts";

const USAGE = "fluid.io/datasets-in-use";
const skip = (value) => ({ annotations: { "sidecar.fluid.io/skip-precheck": value } });
const unbound = dataset("a", {
  status: { phase: "NotBound", conditions: [{ type: "NotReady", message: "no workers" }] },
});
const refused = (text) => denied(text, 500);

test.each([
  {},
  { "fuse.serverful.fluid.io/inject": "True" },
  { ...SERVERFUL, "fluid.io/enable-injection": "false" },
  { ...SERVERLESS, "done.sidecar.fluid.io/inject": "true" },
])("labels %j mean no lookup and no change", async (labels) => {
  expect(await review("/mutate", reader(["absent"], labels), withDatasets([]))).toMatchObject({
    allowed: true,
    patch: [],
  });
});

test.each([
  {
    name: "a missing claim",
    objects: { ...dataset("a"), claim: undefined },
    want: refused('claim "a" does not exist'),
  },
  {
    name: "a missing Dataset",
    objects: { ...dataset("a"), dataset: undefined },
    want: refused('Dataset "a", which does not exist'),
  },
  {
    name: "a missing runtime",
    objects: { ...dataset("a"), runtime: undefined },
    want: refused("AlluxioRuntime does not exist"),
  },
  { name: "no runtime type", objects: dataset("a", { status: { runtimes: [] } }), want: refused("names no runtime") },
  {
    name: "an unknown runtime type",
    objects: dataset("a", { type: "constructor" }),
    want: refused('the type "constructor"'),
  },
  { name: "a Failed Dataset", objects: dataset("a", { status: { phase: "Failed" } }), want: ALLOWED },
])("$name has one answer with and without skip-precheck", async ({ objects, want }) => {
  for (const spec of [{}, skip("true")]) {
    expect(await admit(reader(["a"], SERVERFUL, spec), withDatasets([objects]))).toMatchObject(want);
  }
});

test.each([SERVERFUL, SERVERLESS])("an unbound Dataset passes only with skip-precheck under %j", async (labels) => {
  const send = (spec) => admit(reader(["a"], labels, spec), withDatasets([unbound]));
  expect(await send({})).toMatchObject(refused("not bound (no workers)"));
  expect(await send(skip(""))).toMatchObject(refused("not bound"));
  expect((await send(skip("true"))).object.metadata.annotations[USAGE]).toBe("a");
});

test.each([
  { labels: { "fluid.io/managed-by": "a", "fluid.io/wrapped-by": "b", "fluid.io/s-x": "" }, want: "a" },
  { labels: { "fluid.io/wrapped-by": "b" }, want: "b" },
  { labels: { app: "db" }, want: undefined },
])("a claim labelled $labels uses $want", async ({ labels, want }) => {
  const options = withDatasets([dataset("a"), dataset("b"), { claim: claim({}, { name: "alias", labels }) }]);
  expect((await admitted(reader(["alias"], SERVERFUL), options)).metadata.annotations?.[USAGE]).toBe(want);
});

test("the datasets in use join those that the pod lists", async () => {
  const sent = reader(["b"], SERVERFUL, { annotations: { [USAGE]: " c ,, a,b" } });
  expect((await admitted(sent, withDatasets([dataset("b")]))).metadata.annotations[USAGE]).toBe("a,b,c");
});

test("a Dataset that is bound, but not yet in the cache, is read again", async () => {
  const find = (objects, kind) => Object.values(objects).find((object) => kind.endsWith(`/${object.kind}`));
  const cluster = {
    cached: true,
    list: () => [],
    get: (kind, _name, _namespace, options) => find(options?.live ? dataset("a") : unbound, kind),
  };
  const { patch } = await review("/mutate", reader(["a"], SERVERFUL), { ...withDatasets([]), cluster });
  expect(patch).toContainEqual({ op: "add", path: "/metadata/annotations", value: { [USAGE]: "a" } });
});

test.each([SERVERFUL, SERVERLESS])("a GooseFS dataset is served under %j", async (labels) => {
  const goose = { type: "goosefs", kind: "GooseFSRuntime", mount: "goosefs-fuse-mount" };
  const objects = dataset("a", { ...goose, attributes: { mount_type: "fuse.goosefs-fuse" } });
  expect((await admitted(reader(["a"], labels), withDatasets([objects]))).metadata.annotations[USAGE]).toBe("a");
});
