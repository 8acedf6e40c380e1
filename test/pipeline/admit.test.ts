import { inspect } from "node:util";
import jsonPatch from "fast-json-patch";
import { describe, expect, test } from "vitest";
import { createAdmission } from "../../src/index.ts";
import { deepFreeze } from "../../src/kube/json.ts";
import { deterministic, fakeCluster } from "../../src/testing/index.ts";
import "../../src/testing/vitest.ts";
import { widget } from "../support/definitions.ts";
import { configMap, namespace, pod, validatingPolicy } from "../support/objects.ts";

const admission = await createAdmission();
const admit = (request, options = {}): Promise<any> => admission.admit(request, options);

describe("requests", () => {
  const cyclic = configMap();
  cyclic.data.a = cyclic.data.b = cyclic;

  test.each([
    [null, 400, "must be an object"],
    [{}, 400, "object: CREATE needs"],
    [{ object: { kind: "Pod" } }, 400, "apiVersion must be set"],
    [{ operation: "PATCH", object: pod() }, 400, "operation: expected"],
    [{ operation: "UPDATE", object: pod() }, 400, "oldObject: UPDATE needs"],
    [{ operation: "UPDATE", object: pod({}, { name: "a" }), oldObject: pod() }, 400, 'named "a"'],
    [{ object: pod({}, { namespace: "a" }), namespace: "b" }, 400, 'in the namespace "a"'],
    [{ operation: "UPDATE", object: pod(), oldObject: pod(), subResource: "Status" }, 404, 'no subresource "Status"'],
    [{ object: pod(), subResource: "status" }, 405, "takes UPDATE, not CREATE"],
    [{ object: pod(), subResource: "eviction" }, 400, "takes the kind Eviction, not Pod"],
    [pod(), 400, "wrap the manifest"],
    [{ apiVersion: "admission.k8s.io/v1", kind: "AdmissionReview" }, 400, "goes to /mutate"],
    [{ operation: "CONNECT", object: pod() }, 400, "needs resource and subResource"],
    [{ object: cyclic }, 400, "nests more than 1000"],
    [{ object: configMap({ k: "x".repeat(4e6) }) }, 413, "3 MiB"],
    [{ object: { ...pod(), kind: "Pods" } }, 404, "did you mean Pod?"],
    [{ object: { apiVersion: "extensions/v1beta1", kind: "Ingress" } }, 404, "use networking.k8s.io/v1"],
    [{ object: { apiVersion: "example.com/v1", kind: "Widget" } }, 404, "load its CustomResourceDefinition"],
  ])("bad input is a denial: %#", async (request, code, message) => {
    expect(await admit(request)).toBeDenied({ code, message });
  });

  test("an unknown field warns, is refused or is ignored", async () => {
    const object = pod({ hostNetwrok: true });
    const said = 'unknown field "spec.hostNetwrok" (did you mean hostNetwork?)';
    expect((await admit({ object })).warnings).toEqual([said]);
    expect(await admit({ object, fieldValidation: "Strict" })).toBeDenied({ code: 400, field: "spec.hostNetwrok" });
    expect((await admit({ object, fieldValidation: "Ignore" })).warnings).toEqual([]);
  });

  test("the request is never modified, and the patch leads from it to the object", async () => {
    const { object, patch } = await admit(deepFreeze({ object: pod({ hostNetwork: false }) }));
    expect(jsonPatch.applyPatch(pod({ hostNetwork: false }), patch, true).newDocument).toEqual(object);
  });

  test("a client cannot choose a uid, and a cluster-scoped object has no namespace", async () => {
    const sent = namespace("team");
    Object.assign(sent.metadata, { uid: "mine", namespace: "other" });
    const { metadata } = (await admit({ object: sent })).object;
    expect(metadata.uid).toMatch(/^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-a[\da-f]{3}-[\da-f]{12}$/);
    expect(metadata).not.toHaveProperty("namespace");
  });

  test("an update keeps what the server assigned", async () => {
    const { object: oldObject } = await admit({ object: configMap() });
    const { object } = await admit({ operation: "UPDATE", object: configMap({ k: "v" }), oldObject });
    expect(object.metadata).toMatchObject(oldObject.metadata);
  });

  test("a clock and a seed make results repeat", async () => {
    const once = async () =>
      (await createAdmission(deterministic())).admit({ object: pod({}, { name: "", generateName: "a-" }) });
    expect(await once()).toEqual(await once());
  });

  test("the trace says who did what, and why not", async () => {
    const plugins = [
      { name: "pods-only", match: { kinds: ["v1/Pod"] }, validate() {} },
      { name: "add", mutate: ({ object }) => void (object.data.a = "1") },
    ];
    const { trace } = await (await createAdmission({ plugins })).admit(
      { object: configMap({ k: "v" }) },
      { trace: true },
    );
    expect(trace.filter(({ actor }) => actor.type === "plugin")).toMatchObject([
      { actor: { name: "add" }, outcome: "mutated", patch: [{ op: "add", path: "/data/a", value: "1" }] },
      { actor: { name: "pods-only" }, outcome: "skipped", notes: ["it does not match ConfigMap"] },
    ]);
  });
});

test("a brief trace has every finding, but no patch and no quiet step", async () => {
  const plugins = [
    { name: "add", mutate: ({ object }) => void (object.data.a = "1") },
    { name: "pods-only", match: { kinds: ["v1/Pod"] }, validate() {} },
    { name: "quiet", validate() {} },
    { name: "loud", validate: ({ deny }) => deny("no") },
  ];
  const { admit } = await createAdmission({ plugins });
  const request = { object: configMap({ k: "v" }) };

  const [brief, full] = [await admit(request, { trace: "brief" }), await admit(request, { trace: true })];

  expect(brief.findings).toEqual(full.findings);
  expect(brief.trace.filter(({ actor }) => actor.type === "plugin")).toMatchObject([
    { actor: { name: "add" }, outcome: "mutated", patch: [] },
    { actor: { name: "loud" }, outcome: "denied" },
  ]);
});

test.each([
  [{ plugin: [] }, 'plugin: unknown key (did you mean "plugins"?)'],
  ["1.33", "createAdmission: expected keys and values"],
  [{ plugins: { name: "lone", validate() {} } }, "plugins: expected a list"],
])("the options %j are refused", (options, fault) => expect(createAdmission(options)).rejects.toThrow(fault));

describe("resources", () => {
  const refuseAll = validatingPolicy("none", { validations: [{ expression: "false" }] });

  test("update replaces them, and a broken set leaves the last good one", async () => {
    const updated = await createAdmission();
    await updated.update(refuseAll);
    await expect(updated.update(validatingPolicy("none", { validations: [{ expression: "1 +" }] }))).rejects.toThrow();
    expect(await updated.admit({ object: configMap() })).toBeDenied({ by: "none" });
    await updated.update([]);
    expect(await updated.admit({ object: configMap() })).toBeAdmitted();
  });

  test("update notices an object that was edited in place", async () => {
    const resources = structuredClone(refuseAll);
    const updated = await createAdmission({ resources });
    resources[0].spec.validations[0].expression = "true";
    expect(await updated.admit({ object: configMap() })).toBeDenied();
    await updated.update(resources);
    expect(await updated.admit({ object: configMap() })).toBeAdmitted();
  });

  test("a notice identifies its resource, but does not print it", async () => {
    const secret = {
      apiVersion: "v1",
      kind: "Secret",
      metadata: { name: "db" },
      stringData: { k: "hunter2" },
      tpye: "",
    };
    const events = [];
    await createAdmission({ resources: [secret], observe: (event) => events.push(event) });
    expect(events[0].resource).toBe(secret);
    expect(JSON.stringify(events) + inspect(events, { depth: null })).not.toContain("hunter2");
  });

  test.each([
    [[{ kind: "ConfigMap" }], "apiVersion and kind must be set"],
    [[configMap({ n: 1 })], /ConfigMap "settings": data.*n/],
    [["a file name"], "resources[0]: expected a Kubernetes object"],
  ])("one that cannot be used is named: %#", async (resources, fault) => {
    await expect(createAdmission({ resources })).rejects.toThrow(fault);
  });
});

describe("lookups", () => {
  const gated = {
    name: "gated",
    reads: ["v1/ConfigMap"],
    async mutate({ object, cluster, deny, warn }) {
      object.spec.containers.push({ name: "added", image: "added:1" });
      warn("looked");
      if ((await cluster.get("v1/ConfigMap", "settings"))?.data.open !== "yes") deny("closed");
    },
  };

  test("a refusal on a lagging cache is tried again on live reads, from the untouched object", async () => {
    const cluster = fakeCluster([configMap({ open: "no" })]);
    cluster.lag();
    cluster.apply(configMap({ open: "yes" }));
    const result: any = await (await createAdmission({ cluster, plugins: [gated] })).admit({ object: pod() });
    expect(result.object.spec.containers).toHaveLength(2);
    expect(result.warnings).toEqual(["looked"]);
    expect(cluster.liveReads).toBe(1);
  });

  test("an outage during the second try leaves the refusal standing, even under Ignore", async () => {
    const cache = fakeCluster([configMap({ open: "no" })]);
    const get = (kind, name, ns, options) =>
      options?.live ? Promise.reject(new Error("down")) : cache.get(kind, name, ns);
    const lenient = await createAdmission({
      cluster: { ...cache, get },
      plugins: [{ ...gated, failurePolicy: "Ignore" }],
    });
    expect(await lenient.admit({ object: pod() })).toBeDenied({ message: "closed" });
  });

  test("resources come before the cluster, and lists join both", async () => {
    const plugins = [
      {
        name: "list",
        validate: async ({ cluster, warn }) =>
          warn((await cluster.list("v1/ConfigMap")).map(({ data }) => data.from).join()),
      },
    ];
    const cluster = fakeCluster(["a", "b"].map((name) => configMap({ from: "cluster" }, { name })));
    const resources = [configMap({ from: "file" }, { name: "a" }), configMap({ from: "far" }, { namespace: "other" })];
    const { warnings } = await (await createAdmission({ cluster, resources, plugins })).admit({ object: pod() });
    expect(warnings).toEqual(["file,cluster"]);
  });

  test("of a kind with no schema, a list leaves out other namespaces, even beside an object that has none", async () => {
    const resources = [
      { name: "all" },
      { name: "near", namespace: "default" },
      { name: "far", namespace: "other" },
    ].map((metadata) => widget({ metadata }));
    const validate = async ({ cluster, warn }) => {
      for (const { metadata } of await cluster.list("example.com/v1/Widget")) warn(metadata.name);
    };
    const listing = await createAdmission({ resources, plugins: [{ name: "list", validate }] });
    expect((await listing.admit({ object: pod() })).warnings).toEqual(["all", "near"]);
  });

  test("the reader follows just what plugins declare", async () => {
    const followed = [];
    await createAdmission({ cluster: { ...fakeCluster(), follow: (kinds) => followed.push(kinds) }, plugins: [gated] });
    expect(followed).toEqual([["v1/ConfigMap"]]);
  });
});

test("an admission can be destructured", async () => {
  const { admit, update, ready, close } = await createAdmission();
  await update([]);
  expect([ready(), (await admit({ object: pod() })).allowed, await close()]).toEqual([true, true, undefined]);
});
