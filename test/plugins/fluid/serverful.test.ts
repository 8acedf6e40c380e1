import { expect, test } from "vitest";
import { admitted, container, review } from "../objects.ts";
import { dataset, mountOf, reader, SERVERFUL, withDatasets } from "./cluster.ts";

const ZONE = "topology.kubernetes.io/zone";
const REGION = "topology.kubernetes.io/region";
const is = (key, value = "true") => ({ key, operator: "In", values: [value] });
const term = (...matchExpressions) => ({ matchExpressions });
const prefers = (weight, expression) => ({ weight, preference: term(expression) });
const cacheOf = (name) => prefers(100, is(`fluid.io/s-default-${name}`));
const selecting = (nodeSelector, role = "fuse") => ({ runtime: { spec: { [role]: { nodeSelector } } } });
const nodeAffinity = ({ required, preferred }) => ({
  requiredDuringSchedulingIgnoredDuringExecution: required && { nodeSelectorTerms: required },
  preferredDuringSchedulingIgnoredDuringExecution: preferred,
});
const own = (terms) => ({ affinity: { nodeAffinity: nodeAffinity(terms) } });
const BY_NAME = { matchFields: [is("metadata.name", "node-1")] };

test.each([
  {
    name: "no dataset",
    datasets: {},
    preferred: [prefers(100, { key: "fluid.io/dataset-num", operator: "DoesNotExist" })],
  },
  { name: "two datasets, in order", datasets: { b: {}, a: {} }, preferred: [cacheOf("a"), cacheOf("b")] },
  {
    name: "a name of 62 characters with its prefix",
    datasets: { ["n".repeat(43)]: {} },
    preferred: [cacheOf("n".repeat(43))],
  },
  { name: "a longer name", datasets: { ["n".repeat(44)]: {} }, preferred: [prefers(100, is("fluid.io/s-the-uid"))] },
  {
    name: "the FUSE selectors of two datasets",
    datasets: {
      a: selecting({ z: "true", y: "true" }),
      b: { type: "cache", kind: "CacheRuntime", ...selecting({ x: "true" }, "client") },
    },
    required: [term(is("y"), is("z"), is("x"))],
    preferred: [cacheOf("a"), cacheOf("b")],
  },
  {
    name: "Vineyard, which has no selector",
    datasets: { a: { type: "vineyard", kind: "VineyardRuntime", ...selecting({ x: "true" }) } },
    preferred: [cacheOf("a")],
  },
  {
    name: "the pod's own terms",
    datasets: { a: selecting({ x: "true" }) },
    spec: own({ required: [term(is("ssd")), {}, BY_NAME] }),
    required: [term(is("ssd"), is("x")), { ...BY_NAME, ...term(is("x")) }],
    preferred: [cacheOf("a")],
  },
  {
    name: "a required cache",
    datasets: { a: {}, b: {} },
    labels: { "fluid.io/dataset.a.sched": "required" },
    required: [term(is("fluid.io/s-default-a"))],
    preferred: [cacheOf("b")],
  },
  {
    name: "the cache's region and zone",
    datasets: {
      a: {
        runtime: { status: { cacheAffinity: nodeAffinity({ required: [term(is(REGION), is("other"), is(ZONE))] }) } },
      },
    },
    preferred: [cacheOf("a"), prefers(20, is(REGION)), prefers(50, is(ZONE))],
  },
  { name: "a zone in the FUSE selector", datasets: { a: selecting({ [ZONE]: "true" }) }, required: [term(is(ZONE))] },
  {
    name: "a zone in nodeSelector beside a preference",
    datasets: { a: {} },
    spec: { nodeSelector: { [ZONE]: "z" }, ...own({ preferred: [prefers(1, is("ssd"))] }) },
    preferred: [prefers(1, is("ssd"))],
  },
])("affinity for $name, the same on each pass", async ({ datasets, spec, labels, required, preferred }) => {
  const options = withDatasets(Object.entries(datasets).map(([name, fields]) => dataset(name, fields)));

  const first = await admitted(reader(Object.keys(datasets), { ...SERVERFUL, ...labels }, spec), options);

  expect(first.spec.affinity.nodeAffinity).toEqual(nodeAffinity({ required, preferred }));
  expect(await review("/mutate", first, options)).toMatchObject({ allowed: true, patch: [] });
});

test("only regular containers' unset mounts get propagation", async () => {
  const mounting = (name, mountPropagation) =>
    container({ name, volumeMounts: [{ ...mountOf("a"), mountPropagation }] });
  const sent = reader(["a"], SERVERFUL, {
    containers: [mounting("unset"), mounting("set", "None")],
    initContainers: [mounting("init")],
  });

  const { spec } = await admitted(sent, withDatasets([dataset("a")]));

  const modes = [...spec.containers, ...spec.initContainers].map(
    ({ volumeMounts }) => volumeMounts[0].mountPropagation,
  );
  expect(modes).toEqual(["HostToContainer", "None", undefined]);
});
