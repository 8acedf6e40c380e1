import { describe, expect, test } from "vitest";
import { koordinator } from "../../src/plugins/index.ts";
import { ALLOWED, admit, admitted, container, crd, denied, objectOf, pod, priorityClass, review } from "./objects.ts";

const PROFILE = "config.koordinator.sh/v1alpha1/ClusterColocationProfile";
const QOS = "koordinator.sh/qosClass";
const CLASS = "koordinator.sh/priority-class";
const RECORD = "node.koordinator.sh/extended-resource-spec";
const [CPU, MEMORY] = ["kubernetes.io/batch-cpu", "kubernetes.io/batch-memory"];
const BEST_EFFORT = { qosClass: "BE", priorityClassName: "batch" };

const profile = (spec, name = "a", annotations = undefined) =>
  objectOf(PROFILE, name, { metadata: { annotations }, spec });
const using = (resources, metadata, spec) => pod({ containers: [container({ resources })], ...spec }, metadata);
const withProfiles = (...profiles) => ({
  plugins: [koordinator()],
  resources: [
    objectOf("v1/Namespace", "default"),
    crd(PROFILE, { scope: "Cluster" }),
    priorityClass("batch", 5000, { preemptionPolicy: "Never" }),
    priorityClass("mid", 7999),
    ...profiles,
  ],
});

describe("profiles", () => {
  const labels = { app: "web" };
  const touch = { labels: { touched: "yes" } };

  test.each([
    { name: "no selector", profiles: [touch], want: { ...labels, touched: "yes" } },
    {
      name: "a pod selector that misses",
      profiles: [{ ...touch, selector: { matchLabels: { app: "db" } } }],
      want: labels,
    },
    {
      name: "a namespace selector that hits",
      profiles: [{ ...touch, namespaceSelector: { matchLabels: { "kubernetes.io/metadata.name": "default" } } }],
      want: { ...labels, touched: "yes" },
    },
    {
      name: "a namespace selector that misses",
      profiles: [{ ...touch, namespaceSelector: { matchLabels: labels } }],
      want: labels,
    },
    {
      name: "two writers",
      profiles: [{ labels: { app: "first" } }, { labels: { app: "second" } }],
      want: { app: "second" },
    },
    {
      name: "chained mappings",
      profiles: [{ labelKeysMapping: { b: "c", app: "b", toString: "d" } }],
      want: { app: "web", b: "web", c: "web", d: "" },
    },
    {
      name: "suffixes",
      profiles: [
        { labelKeysMapping: { app: "b" }, labelSuffixes: { app: "-x", absent: "-x" } },
        { labelSuffixes: { app: "-y" } },
      ],
      want: { app: "web-x-y", b: "web" },
    },
    {
      name: "priority zero",
      profiles: [{ koordinatorPriority: 0 }],
      want: { ...labels, "koordinator.sh/priority": "0" },
    },
  ])("$name gives the same labels on each pass", async ({ profiles, want }) => {
    const options = withProfiles(...profiles.map((spec, index) => profile(spec, `p${index}`)).reverse());
    const first = await admitted(pod({}, { labels }), options);
    expect(first.metadata.labels).toEqual(want);
    expect(await review("/mutate", first, options)).toMatchObject({ allowed: true, patch: [] });
  });

  test("a selector sees the incoming pod, not an earlier profile's label", async () => {
    const options = withProfiles(
      profile({ labels: { app: "db" } }, "a"),
      profile({ ...touch, selector: { matchLabels: { app: "db" } } }, "b"),
    );
    expect((await admitted(pod({}, { labels }), options)).metadata.labels).toEqual({ app: "db" });
  });

  test.each([
    { probability: 0, draw: 0, applies: false },
    { probability: 30, draw: 0.299, applies: true },
    { probability: "30%", draw: 0.3, applies: false },
    { probability: "100%", draw: 0.999, applies: true },
  ])("probability $probability with the draw $draw", async ({ probability, draw, applies }) => {
    const { metadata } = await admitted(pod(), {
      ...withProfiles(profile({ ...touch, probability })),
      random: () => draw,
    });
    expect(metadata.labels).toEqual(applies ? touch.labels : undefined);
  });

  test("set the scheduler and the whole priority", async () => {
    const { spec } = await admitted(pod(), withProfiles(profile({ ...BEST_EFFORT, schedulerName: "koord" })));
    expect(spec).toMatchObject({
      schedulerName: "koord",
      priorityClassName: "batch",
      priority: 5000,
      preemptionPolicy: "Never",
    });
  });

  test("patch by merge key, and keep a field that is newer than the schemas", async () => {
    const patch = { spec: { containers: [{ name: "app", resources: { limits: { cpu: 2 } } }] } };
    const sent = pod({ containers: [container({ fromTheFuture: 1 })], alsoNew: true });
    const response = await review("/mutate", sent, withProfiles(profile({ ...BEST_EFFORT, patch })));
    expect(response.patch.filter(({ op, path }) => op !== "add" || path.startsWith("/spec/containers"))).toEqual([
      {
        op: "add",
        path: "/spec/containers/0/resources",
        value: { limits: { [CPU]: "2k" }, requests: { [CPU]: "2k" } },
      },
    ]);
  });

  test.each([
    { spec: { priorityClassName: "absent" }, text: 'PriorityClass "absent"' },
    {
      spec: { selector: { matchExpressions: [{ key: "a", operator: "Near" }] } },
      text: "spec.selector.matchExpressions[0].operator",
    },
    { spec: { namespaceSelector: { matchLabels: { "not a key": "x" } } }, text: "spec.namespaceSelector.matchLabels" },
    { spec: { probability: "often" }, text: "spec.probability" },
    { spec: { patch: { spec: { containers: [{ image: "nameless" }] } } }, text: "spec.patch cannot be applied" },
  ])("a faulty $spec refuses the pod", async ({ spec, text }) => {
    expect(await admit(pod(), withProfiles(profile(spec)))).toMatchObject(denied(text));
  });

  test("a namespace that cannot be found is no match and no pass", async () => {
    const { plugins, resources } = withProfiles(profile({ namespaceSelector: { matchLabels: labels } }));
    const options = { plugins, resources: resources.filter(({ kind }) => kind !== "Namespace") };
    expect(await review("/mutate", pod(), options)).toMatchObject(denied('"default" does not exist'));
  });
});

describe("resources", () => {
  const requests = { cpu: "1500m", memory: "1Gi" };
  const SKIP = { "config.koordinator.sh/skip-update-resources": "false" };

  test.each([
    { name: "requests alone", sent: { requests }, want: { requests: { [CPU]: "1500", [MEMORY]: "1Gi" } } },
    {
      name: "a limit alone",
      sent: { limits: { cpu: "1" } },
      want: { limits: { [CPU]: "1k" }, requests: { [CPU]: "1k" } },
    },
    {
      name: "the mid class",
      profiles: [profile({ priorityClassName: "mid" })],
      sent: { requests },
      want: { requests: { "kubernetes.io/mid-cpu": "1500", "kubernetes.io/mid-memory": "1Gi" } },
    },
    {
      name: "an LS pod",
      profiles: [profile({ qosClass: "LS" })],
      sent: { requests, limits: { memory: "2Gi" } },
      want: { requests, limits: { memory: "2Gi" } },
    },
    {
      name: "a BestEffort pod without a class",
      profiles: [profile({})],
      sent: { requests: { cpu: "0" } },
      want: { requests: { [CPU]: "0" } },
    },
    { name: "a Burstable pod without a class", profiles: [profile({})], sent: { requests }, want: { requests } },
    {
      name: "a skip on a profile that lost its draw",
      profiles: [profile(BEST_EFFORT), profile({ probability: 0 }, "b", SKIP)],
      sent: { requests },
      want: { requests },
    },
  ])("$name", async ({ profiles = [profile(BEST_EFFORT)], sent, want }) => {
    const { spec } = await admitted(
      using(sent, {}, { initContainers: [container({ name: "init", resources: sent })] }),
      withProfiles(...profiles),
    );
    expect([spec.containers[0].resources, spec.initContainers[0].resources]).toEqual([want, want]);
  });

  test("the overhead stays as its RuntimeClass has it", async () => {
    const sandbox = objectOf("node.k8s.io/v1/RuntimeClass", "sandbox", {
      handler: "h",
      overhead: { podFixed: { cpu: "1" } },
    });
    const { spec } = await admitted(pod({ runtimeClassName: "sandbox" }), withProfiles(profile(BEST_EFFORT), sandbox));
    expect(spec.overhead).toEqual({ cpu: "1" });
  });

  const labels = { [QOS]: "BE", [CLASS]: "koord-batch" };
  const entry = `{"requests":{"${CPU}":"1k"}}`;
  const spaced = `{ "containers": { "app": { "limits": {}, "requests": { "${CPU}": 1000 } } } }`;

  test.each([
    { name: "is written with sorted keys", names: ["9", "10"], want: `{"containers":{"10":${entry},"9":${entry}}}` },
    { name: "stays if it is equivalent", names: ["app"], current: spaced, want: spaced },
    { name: "is replaced if it is not", names: ["web"], current: spaced, want: `{"containers":{"web":${entry}}}` },
    { name: "is emptied if it is stale", names: [], current: spaced, want: "{}" },
    { name: "is not added for nothing", names: [], want: undefined },
  ])("the annotation $name", async ({ names, current, want }) => {
    const containers = [
      container({ name: "plain" }),
      ...names.map((name) => container({ name, resources: { requests: { [CPU]: "1000" } } })),
    ];
    const { metadata } = await admitted(
      pod({ containers }, { labels, annotations: current && { [RECORD]: current } }),
      withProfiles(),
    );
    expect(metadata.annotations?.[RECORD]).toBe(want);
  });

  test.each(["", "[]", '{"containers":{"a":{"limits":{"cpu":"lots"}}}}'])(
    "the annotation '%s' refuses the pod",
    async (text) => {
      expect(await admit(pod({}, { annotations: { [RECORD]: text } }), withProfiles())).toMatchObject(denied(RECORD));
    },
  );
});

describe("validation", () => {
  const validate = (object, fields) => review("/validate", object, withProfiles(), fields);
  const cpu = (amount, fields) => container({ resources: { requests: { cpu: amount } }, ...fields });
  const WHOLE = denied("resources.requests");

  test.each([
    { qos: "BE", spec: { priority: 3000 }, want: ALLOWED },
    { qos: "BE", spec: { priority: 4000 }, want: denied("not none") },
    { qos: "BE", spec: { priority: 9999 }, want: denied("not prod") },
    { qos: "BE", tier: "typo", spec: { priority: 5000 }, want: denied("not none") },
    {
      qos: "LS",
      spec: { containers: [container({ resources: { requests: { [MEMORY]: "1" } } })] },
      want: denied(`${QOS}=BE`),
    },
    { qos: "LSR", tier: "koord-prod", spec: { containers: [cpu("2")] }, want: ALLOWED },
    { qos: "LSR", tier: "koord-mid", spec: { containers: [cpu("2")] }, want: denied("not mid") },
    { qos: "LSE", spec: {}, want: WHOLE },
    {
      qos: "LSE",
      spec: { containers: [cpu("500m")], initContainers: [cpu("500m", { restartPolicy: "Always" })] },
      want: ALLOWED,
    },
    { qos: "LSE", spec: { containers: [cpu("1")], initContainers: [cpu("1500m")] }, want: WHOLE },
    { qos: "LSE", spec: { containers: [cpu("1")], overhead: { cpu: "250m" } }, want: WHOLE },
  ])("$qos in class $tier with $spec", async ({ qos, tier, spec, want }) => {
    expect(await validate(pod(spec, { labels: { [QOS]: qos, [CLASS]: tier } }))).toMatchObject(want);
  });

  test.each([
    { before: { [QOS]: "LS" }, after: {}, want: denied(QOS) },
    { before: { [QOS]: "typo" }, after: {}, want: ALLOWED },
    { before: {}, after: { [CLASS]: "koord-mid" }, want: denied("spec.priority") },
    { before: {}, after: { "koordinator.sh/priority": "1" }, want: denied("koordinator.sh/priority") },
    { before: {}, after: { "koordinator.sh/priority": "" }, want: ALLOWED },
  ])("an update from $before to $after", async ({ before, after, want }) => {
    expect(await validate(pod({}, { labels: after }), { oldObject: pod({}, { labels: before }) })).toMatchObject(want);
  });

  test.each([
    { annotations: {}, count: 2 },
    { annotations: { "scheduling.koordinator.sh/reserve-pod": "" }, count: 1 },
  ])("with $annotations a refusal has $count reasons", async ({ annotations, count }) => {
    const { status } = await validate(pod({}, { labels: { [QOS]: "LSR" }, annotations }));
    expect(status.details.causes).toHaveLength(count);
  });
});
