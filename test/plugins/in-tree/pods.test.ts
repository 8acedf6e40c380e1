import { describe, expect, test } from "vitest";
import { inTreePlugins } from "../../../src/plugins/in-tree/index.ts";
import { gatesOf } from "../../../src/release/gates.ts";
import { ALLOWED, admit, admitted, container, denied, objectOf, pod, priorityClass } from "../objects.ts";

describe("the list", () => {
  const names = (options) => inTreePlugins(options, gatesOf(33, {})).map(({ name }) => name);

  test("has ServiceAccount only on request, in the server's place for it", () => {
    expect(names({})).not.toContain("ServiceAccount");
    expect(names({ enable: ["ServiceAccount"] }).slice(0, 3)).toEqual([
      "NamespaceLifecycle",
      "LimitRanger",
      "ServiceAccount",
    ]);
  });

  test("leaves out a disabled plugin", async () => {
    const { spec } = await admitted(pod(), { inTree: { disable: ["DefaultTolerationSeconds"] } });
    expect(spec.tolerations).toBeUndefined();
  });

  test.each([
    { options: { disable: ["priority"] }, error: /inTree.disable: "priority" is not an in-tree plugin.*Priority/ },
    { options: { enable: ["Priority"], disable: ["Priority"] }, error: /both enable and disable/ },
  ])("refuses $options", ({ options, error }) => {
    expect(() => inTreePlugins(options, gatesOf(33, {}))).toThrow(error);
  });
});

describe("DefaultTolerationSeconds", () => {
  test.each([
    { name: "adds both", own: [], added: ["not-ready", "unreachable"] },
    { name: "adds none beside a wildcard", own: [{ operator: "Exists" }], added: [] },
    { name: "adds the other", own: [{ key: "node.kubernetes.io/not-ready", value: "x" }], added: ["unreachable"] },
    {
      name: "ignores another effect",
      own: [{ operator: "Exists", effect: "NoSchedule" }],
      added: ["not-ready", "unreachable"],
    },
  ])("$name", async ({ own, added }) => {
    const { spec } = await admitted(pod({ tolerations: own }));
    const toleration = (key) => ({
      key: `node.kubernetes.io/${key}`,
      operator: "Exists",
      effect: "NoExecute",
      tolerationSeconds: 300,
    });
    expect(spec.tolerations).toEqual([...own, ...added.map(toleration)]);
  });
});

describe("Priority", () => {
  const high = priorityClass("high", 1000, { preemptionPolicy: "Never" });
  const defaults = [priorityClass("a", 7, { globalDefault: true }), priorityClass("b", 5, { globalDefault: true })];

  test.each([
    { name: "is 0 without a class", spec: {}, want: { priority: 0, preemptionPolicy: "PreemptLowerPriority" } },
    {
      name: "comes from the class",
      spec: { priorityClassName: "high" },
      want: { priority: 1000, preemptionPolicy: "Never" },
    },
    {
      name: "knows the system's classes",
      spec: { priorityClassName: "system-node-critical" },
      want: { priority: 2000001000 },
    },
    { name: "takes the lowest default", resources: defaults, spec: {}, want: { priorityClassName: "b", priority: 5 } },
  ])("$name", async ({ resources = [high], spec, want }) => {
    expect((await admitted(pod(spec), { resources })).spec).toMatchObject(want);
  });

  test.each([
    { spec: { priorityClassName: "constructor" }, text: 'PriorityClass "constructor" does not exist' },
    { spec: { priorityClassName: "high", priority: 0 }, text: "spec.priority is 0" },
    { spec: { preemptionPolicy: "Never" }, text: "spec.preemptionPolicy is Never" },
  ])("refuses $spec", async ({ spec, text }) => {
    expect(await admit(pod(spec), { resources: [high] })).toMatchObject(denied(text));
  });

  test("survives an update that omits it", async () => {
    const oldObject = await admitted(pod({ priorityClassName: "high" }), { resources: [high] });
    const { spec } = await admitted(pod({ priorityClassName: "high" }), {}, { oldObject });
    expect(spec).toMatchObject({ priority: 1000, preemptionPolicy: "Never" });
  });

  test.each([
    { name: "c", want: denied('"a" is the default already') },
    { name: "a", want: ALLOWED },
  ])("judges a default class named $name beside the default a", async ({ name, want }) => {
    expect(await admit(priorityClass(name, 1, { globalDefault: true }), { resources: [defaults[0]] })).toMatchObject(
      want,
    );
  });
});

describe("RuntimeClass", () => {
  const runtimeClass = (name, fields) => objectOf("node.k8s.io/v1/RuntimeClass", name, { handler: name, ...fields });
  const sandbox = { key: "sandbox", operator: "Equal", value: "on", effect: "NoExecute", tolerationSeconds: 60 };
  const options = {
    inTree: { disable: ["DefaultTolerationSeconds"] },
    resources: [
      runtimeClass("plain"),
      runtimeClass("heavy", { overhead: { podFixed: { memory: "1Ki" } } }),
      runtimeClass("placed", { scheduling: { nodeSelector: { pool: "a" }, tolerations: [sandbox] } }),
    ],
  };

  test.each([
    { spec: { runtimeClassName: "heavy" }, want: { overhead: { memory: "1Ki" } } },
    { spec: { runtimeClassName: "heavy", overhead: { memory: "1024" } }, want: { overhead: { memory: "1Ki" } } },
    {
      spec: { runtimeClassName: "placed", nodeSelector: { disk: "ssd" } },
      want: { nodeSelector: { disk: "ssd", pool: "a" } },
    },
  ])("completes $spec", async ({ spec, want }) => {
    expect((await admitted(pod(spec), options)).spec).toMatchObject(want);
  });

  test.each([
    { name: "an equal one once", own: sandbox, kept: ["own"] },
    { name: "only a wider one", own: { operator: "Exists" }, kept: ["own"] },
    { name: "only the longer one", own: { ...sandbox, tolerationSeconds: 5 }, kept: ["class"] },
    { name: "both if neither covers the other", own: { ...sandbox, value: "off" }, kept: ["own", "class"] },
  ])("of two tolerations keeps $name", async ({ own, kept }) => {
    const { spec } = await admitted(pod({ runtimeClassName: "placed", tolerations: [own] }), options);
    expect(spec.tolerations).toEqual(kept.map((whose) => (whose === "own" ? own : sandbox)));
  });

  test.each([
    { spec: { runtimeClassName: "absent" }, text: '"absent" does not exist' },
    { spec: { overhead: { cpu: "1" } }, text: "the pod names none" },
    { spec: { runtimeClassName: "plain", overhead: { cpu: "1" } }, text: "spec.overhead differs" },
    { spec: { runtimeClassName: "heavy", overhead: { memory: "1k" } }, text: "spec.overhead differs" },
    { spec: { runtimeClassName: "placed", nodeSelector: { pool: "b" } }, text: "needs pool=a" },
  ])("refuses $spec", async ({ spec, text }) => {
    expect(await admit(pod(spec), options)).toMatchObject(denied(text));
  });

  test("answers an empty name with 500, as the server does", async () => {
    expect(await admit(pod({ runtimeClassName: "" }), options)).toMatchObject(denied("cannot be a name", 500));
  });
});

describe("ServiceAccount", () => {
  const account = (name, fields) => objectOf("v1/ServiceAccount", name, fields);
  const strict = { annotations: { "kubernetes.io/enforce-mountable-secrets": "true" } };
  const options = {
    inTree: { enable: ["ServiceAccount"] },
    random: () => 0,
    resources: [
      account("quiet", { automountServiceAccountToken: false, imagePullSecrets: [{ name: "pull" }] }),
      account("strict", { metadata: strict, secrets: [{ name: "listed" }] }),
    ],
  };
  const mirror = { annotations: { "kubernetes.io/config.mirror": "x" } };
  const secretVolume = (secretName) => ({ volumes: [{ name: "s", secret: { secretName } }] });
  const secretEnv = { containers: [container({ envFrom: [{ secretRef: { name: "other" } }] })] };

  test("mounts the default account's token", async () => {
    const { spec } = await admitted(pod(), options);
    expect(spec).toMatchObject({
      serviceAccountName: "default",
      serviceAccount: "default",
      volumes: [{ name: "kube-api-access-bbbbb", projected: { defaultMode: 420 } }],
      containers: [{ volumeMounts: [{ name: "kube-api-access-bbbbb", readOnly: true }] }],
    });
  });

  test("follows the account's settings, unless the pod has its own", async () => {
    const { spec } = await admitted(pod({ serviceAccountName: "quiet" }), options);
    expect([spec.volumes, spec.imagePullSecrets]).toEqual([undefined, [{ name: "pull" }]]);
    const own = {
      serviceAccountName: "quiet",
      automountServiceAccountToken: true,
      imagePullSecrets: [{ name: "own" }],
    };
    expect((await admitted(pod(own), options)).spec).toMatchObject({ ...own, volumes: [{}] });
  });

  test("leaves a mirror pod as it is", async () => {
    expect((await admitted(pod({ nodeName: "n" }, mirror), options)).spec.serviceAccountName).toBeUndefined();
  });

  test.each([
    { name: "a missing account", spec: { serviceAccountName: "absent" }, want: denied('"absent" does not exist') },
    { name: "a listed Secret", spec: { serviceAccountName: "strict", ...secretVolume("listed") }, want: ALLOWED },
    {
      name: "an unlisted volume",
      spec: { serviceAccountName: "strict", ...secretVolume("other") },
      want: denied('"other"'),
    },
    { name: "an unlisted envFrom", spec: { serviceAccountName: "strict", ...secretEnv }, want: denied('"other"') },
    {
      name: "an unlisted pull secret",
      spec: { serviceAccountName: "strict", imagePullSecrets: [{ name: "listed" }] },
      want: denied("imagePullSecrets"),
    },
    {
      name: "a pull secret without a name",
      spec: { serviceAccountName: "strict", imagePullSecrets: [{}] },
      want: denied('Secret ""'),
    },
    { name: "a mirror pod's Secret", spec: secretVolume("s"), metadata: mirror, want: denied("cannot use a Secret") },
    {
      name: "a mirror pod's account",
      spec: { serviceAccountName: "quiet" },
      metadata: mirror,
      want: denied("a ServiceAccount"),
    },
  ])("judges $name", async ({ spec, metadata, want }) => {
    expect(await admit(pod(spec, metadata), options)).toMatchObject(want);
  });

  test("answers a debug container's unlisted Secret with 500, as the server does", async () => {
    const oldObject = await admitted(pod({ serviceAccountName: "strict" }), options);
    const ephemeralContainers = [{ ...secretEnv.containers[0], name: "debug" }];
    const object = { ...oldObject, spec: { ...oldObject.spec, ephemeralContainers } };
    expect(await admit(object, options, { oldObject, subResource: "ephemeralcontainers" })).toMatchObject(
      denied('"other"', 500),
    );
  });
});
