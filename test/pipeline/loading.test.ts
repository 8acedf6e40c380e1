import { describe, expect, test } from "vitest";
import { createAdmission, createApp } from "../../src/index.ts";
import { admitThrough, fakeCluster } from "../../src/testing/index.ts";
import "../../src/testing/vitest.ts";
import { widgetDefinition } from "../adapters/cli/samples.ts";
import { post } from "../support/app.ts";
import { configMap, namespace, validatingPolicy } from "../support/objects.ts";

const refusing = (name, spec = {}, binding = {}) =>
  validatingPolicy(name, { validations: [{ expression: "false", message: "never" }], ...spec }, binding);

test.each([
  ["kyverno.io/v1", "ClusterPolicy", "cannot enforce"],
  ["policies.kubewarden.io/v1", "ClusterAdmissionPolicy", "cannot enforce"],
  ["mutations.gatekeeper.sh/v1", "Assign", "cannot enforce"],
  ["kyverno.io/v1", "ClusterPolcy", 'did you mean "ClusterPolicy"'],
  ["kyverno.io/v1", "ValidatingPolicy", "expected the group policies.kyverno.io"],
  ["gatekeeper.sh/v1", "ConstraintTemplate", "expected the group templates.gatekeeper.sh"],
  ["policies.kyverno.io", "MutatingPolicy", "expected the group policies.kyverno.io"],
  ["constraints.gatekeeper.sh", "RequiredLabels", "expected the group constraints.gatekeeper.sh"],
  ["kyvreno.io/v1", "ClusterPolicy", "expected the group kyverno.io"],
])("a policy of %s, %s, that cannot run stops the load by name", async (apiVersion, kind, cause) => {
  const loading = createAdmission({ resources: [{ apiVersion, kind, metadata: { name: "pinned" }, spec: {} }] });
  await expect(loading).rejects.toThrow(`${kind} "pinned"`);
  await expect(loading).rejects.toThrow(cause);
});

test.each([
  ["nvidia.com/v1", "ClusterPolicy"],
  ["syncset.gatekeeper.sh/v1alpha1", "SyncSet"],
  ["reports.kyverno.io/v1", "EphemeralReport"],
])("a %s %s is data", async (apiVersion, kind) => {
  const { loaded } = await createAdmission({ resources: [{ apiVersion, kind, metadata: { name: "a" } }] });
  expect(await loaded().reader.list(`${apiVersion}/${kind}`, "")).toHaveLength(1);
});

describe("a webhook that can know no Namespace", () => {
  const namespaceSelector = { matchLabels: { tier: "prod" } };
  const denier = { name: "no", validate: ({ deny }) => deny("never") };
  const selecting = refusing("no", {}, { matchResources: { namespaceSelector } });
  const RULES = {
    "a binding's selector": { resources: selecting },
    "a policy's selector": { resources: refusing("no", { match: { namespaceSelector } }) },
    namespaceObject: { resources: refusing("no", { validations: [{ expression: "has(namespaceObject.spec)" }] }) },
    "a plugin's selector": { plugins: [{ ...denier, match: { namespaceSelector } }] },
    "an exemption's selector": { plugins: [denier], exemptions: [{ reason: "r", namespaceSelector }] },
  };

  test.each(Object.entries(RULES))("refuses %s", async (_, options) => {
    const admission = await createAdmission(options);
    expect(() => createApp(admission)).toThrow(/"no" depends on the request's Namespace.*`reader`/);
    expect(createApp(await createAdmission({ ...options, cluster: fakeCluster() }))).toBeDefined();
  });

  test("refuses an update that brings such a rule", async () => {
    const admission = await createAdmission();
    createApp(admission);
    await expect(admission.update(selecting)).rejects.toThrow("`reader`");
  });

  test.each([
    ["shop", false],
    ["lab", true],
  ])("decides a selector on the name alone, in %s", async (name, allowed) => {
    const byName = { matchLabels: { "kubernetes.io/metadata.name": "shop" } };
    const app = createApp(
      await createAdmission({ resources: refusing("no", { match: { namespaceSelector: byName } }) }),
    );
    expect((await admitThrough(app, { object: configMap(), namespace: name })).allowed).toBe(allowed);
  });

  test.each([
    ["Fail", false],
    ["Ignore", true],
  ])(
    "differs from one that misses a Namespace, where the failure policy %s decides",
    async (failurePolicy, allowed) => {
      const resources = [
        namespace("shop"),
        ...refusing("no", { failurePolicy }, { matchResources: { namespaceSelector } }),
      ];
      const app = createApp(await createAdmission({ resources }));
      expect((await admitThrough(app, { object: configMap(), namespace: "lab" })).allowed).toBe(allowed);
    },
  );

  test("differs from admit(), which assumes the Namespace and says so", async () => {
    const result = await (await createAdmission({ resources: selecting })).admit(
      { object: configMap() },
      { trace: true },
    );
    expect(result.findings).toMatchObject([{ by: { name: "no" }, severity: "note", reason: "AssumedNamespace" }]);
  });
});

describe("an update", () => {
  const pluginsOf = (admission) => admission.loaded().webhook.validate.steps.map(({ plugin }) => plugin);

  test("runs no setup again", async () => {
    let setups = 0;
    const admission = await createAdmission({ plugins: [{ name: "p", setup: () => void setups++ }] });
    await admission.update(refusing("a"));
    expect(setups).toBe(1);
  });

  test("compiles only what changed, also when everything was read anew", async () => {
    const read = (message) => [
      widgetDefinition(),
      ...refusing("a"),
      ...refusing("b", { validations: [{ expression: "false", message }] }),
    ];
    const admission = await createAdmission({ resources: read("before") });
    const [a, b] = pluginsOf(admission);
    const { schemas } = admission.loaded().environment;
    await admission.update(read("after"));
    expect(admission.loaded().environment.schemas).toBe(schemas);
    expect(pluginsOf(admission).map((plugin) => [a, b].indexOf(plugin))).toEqual([0, -1]);
  });

  test("can leave out what is unusable", async () => {
    const skipped = [];
    const resources = [...refusing("broken", { validations: [{ expression: "1 +" }] }), ...refusing("sound")];
    const admission = await createAdmission({ resources, skipUnusable: (error) => skipped.push(error.field) > 0 });
    expect(skipped).toEqual(["spec.validations[0].expression"]);
    expect(await admission.admit({ object: configMap() })).toBeDenied({ by: "sound" });
  });
});

test("findings have each policy's own words, and where they come from", async () => {
  const resources = [
    ...refusing("a"),
    ...refusing("b", {}, { validationActions: ["Audit"] }),
    ...refusing("c", {}, { validationActions: ["Warn"] }),
  ];
  const { findings } = await (await createAdmission({ resources })).admit({ object: configMap() }, { trace: true });
  expect(findings).toEqual(
    Object.entries({ a: "error", b: "audit", c: "warning" }).map(([name, severity]) => ({
      by: { type: "policy", name },
      severity,
      message: "never",
      source: { kind: "ValidatingAdmissionPolicy", name, field: "spec.validations[0]" },
    })),
  );
});

test("an app takes an admission that was wrapped", async () => {
  const admission = await createAdmission();
  const admit = (request, options) => admission.admit({ ...request, namespace: "wrapped" }, options);
  const { json } = await post(createApp({ ...admission, admit }), "/admit", { object: configMap() });
  expect(json.object.metadata.namespace).toBe("wrapped");
});

test("a write can be taken one step at a time", async () => {
  const admission = await createAdmission({ resources: refusing("no") });
  const write: any = await admission.begin({ object: configMap({}, { name: undefined, generateName: "a-" }) });
  expect(await write.mutate()).toBe(true);
  expect(write.object.metadata.uid).toBeUndefined();
  expect(write.prepare() && write.check()).toBe(true);
  expect(write.object.metadata).toMatchObject({ name: expect.stringMatching(/^a-.{5}$/), uid: expect.any(String) });
  expect(await write.validate()).toBe(false);
  expect(write.result()).toBeDenied({ by: "no" });
});

const rule = { apiGroups: [""], apiVersions: ["v1"], operations: ["CREATE"], resources: ["pods"] };

test.each([
  [{ rules: [{ ...rule, operations: ["create"] }] }, "match.rules[0].operations[0]"],
  [{ rules: [{ ...rule, resources: ["Pod"] }] }, "match.rules[0].resources[0]"],
  [{ rules: [{ ...rule, apiGroups: ["apps/v1"] }] }, "match.rules[0].apiGroups[0]"],
  [{ rules: [{ ...rule, operations: undefined }] }, "match.rules[0].operations"],
  [{ objectSelector: { app: "web" } }, "match.objectSelector"],
  [{ namespaceSelector: { matchLabel: { tier: "prod" } } }, "matchLabels"],
])("a plugin's match that would take nothing, or everything, stops the load: %j", async (match: any, fault) => {
  await expect(createAdmission({ plugins: [{ name: "p", match, validate() {} }] })).rejects.toThrow(fault);
});
