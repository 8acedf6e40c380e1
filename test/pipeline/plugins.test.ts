import { describe, expect, test } from "vitest";
import { createAdmission } from "../../src/index.ts";
import { deterministic, reviewOf } from "../../src/testing/index.ts";
import "../../src/testing/vitest.ts";
import { appWith, post } from "../support/app.ts";
import { configMap, namespace, pod } from "../support/objects.ts";

const admit = async (plugins, request = {}, options = {}, admitOptions = {}): Promise<any> =>
  (await createAdmission({ plugins, ...options })).admit({ object: configMap({ k: "v" }), ...request }, admitOptions);

const setter = (key, more = {}) => ({
  name: `set-${key}`,
  mutate: ({ object }) => void (object.data[key] = "1"),
  ...more,
});
const denier = (more = {}) => ({ name: "no", validate: ({ deny }) => deny("never"), ...more });
const never = () => new Promise(() => {});

describe("order", () => {
  test("a validator listed first sees the mutation", async () => {
    const wantsA = { name: "wants-a", validate: ({ object, deny }) => object.data.a || deny("no a") };
    expect(await admit([wantsA, setter("a")])).toBeAdmitted();
  });

  test("the first denial ends the chain, with all of its reasons", async () => {
    const ran = [];
    const two = ({ deny }) => [deny("one", { field: "data.k" }), deny("two")];
    const result = await admit([denier({ validate: two }), { name: "later", validate: () => ran.push("later") }]);
    expect(result.status).toMatchObject({ code: 403, reason: "Forbidden", message: "no: data.k: one; two" });
    expect(result.faults).toEqual([
      { field: "data.k", reason: "FieldValueForbidden", message: "one" },
      { message: "two" },
    ]);
    expect(ran).toEqual([]);
  });

  test("a validator cannot change the object, nor what the next one sees", async () => {
    const vandal = { name: "vandal", validate: ({ object }) => void (object.data.k = "changed") };
    const witness = { name: "witness", validate: ({ object, warn }) => warn(object.data.k) };
    expect(await admit([vandal, witness])).toMatchObject({ object: { data: { k: "v" } }, warnings: ["v"] });
  });

  test("an invalid object reaches mutators, never validators", async () => {
    const ran = [];
    const spy = { name: "spy", mutate: () => ran.push("mutate"), validate: () => ran.push("validate") };
    expect(await admit([spy], { object: configMap({ "a b": "" }) })).toBeDenied({ code: 422, by: "rules" });
    expect(ran).toEqual(["mutate"]);
  });

  test("defaults apply again after a change", async () => {
    const sidecar = {
      name: "sidecar",
      mutate: ({ object }) => object.spec.containers.unshift({ name: "s", image: "s" }),
    };
    const { object } = await admit([sidecar], { object: pod() });
    expect(object.spec.containers[0].imagePullPolicy).toBe("Always");
  });

  test("mutators see no generated name or uid, and validators see both", async () => {
    const say = ({ object, request, warn }) => warn(`${request.name}|${typeof object.metadata.uid}`);
    const object = configMap({}, { name: undefined, generateName: "job-" });
    const { warnings } = await admit([{ name: "say", mutate: say, validate: say }], { object });
    expect(warnings).toEqual(["|undefined", expect.stringMatching(/^job-\w{5}\|string$/)]);
  });
});

describe("reinvocation", () => {
  const counter = (reinvocationPolicy) => ({
    name: "count",
    reinvocationPolicy,
    mutate: ({ object }) => void (object.data.runs = `${object.data.runs ?? ""}x`),
  });

  test.each([
    ["Never, before a change", [counter("Never"), setter("a")], "x"],
    ["IfNeeded, before a change", [counter("IfNeeded"), setter("a")], "xx"],
    ["IfNeeded, after the last change", [setter("a"), counter("IfNeeded")], "x"],
    ["IfNeeded, before a mutator that changes nothing", [counter("IfNeeded"), { name: "idle", mutate() {} }], "x"],
    ["AfterAnyChange, alone", [counter("AfterAnyChange")], "xx"],
    ["two that keep changing", [counter("IfNeeded"), counter("IfNeeded")], "xxxx"],
  ])("%s", async (_, plugins, runs) => expect((await admit(plugins)).object.data.runs).toBe(runs));

  test("in-tree plugins run again", async () => {
    const strip = { name: "strip", mutate: ({ object }) => delete object.spec.tolerations };
    expect((await admit([strip], { object: pod() })).object.spec.tolerations).toHaveLength(2);
  });
});

describe("failure", () => {
  const halfway = (failurePolicy, then) => ({
    name: "flaky",
    failurePolicy,
    mutate({ object, warn }) {
      object.data.half = "done";
      warn("half done");
      return then(object);
    },
  });
  const failures = [
    ["throws", () => JSON.parse("{"), /JSON/],
    ["rejects", () => Promise.reject("boom"), /boom/],
    ["overruns", never, /timed out/],
    ["gives a field the wrong type", (object) => (object.data.n = 1), /wrong type: data.*n/],
    ["returns a new object", (object) => ({ ...object, data: {} }), /edit `object` in place/],
    ["changes the kind", (object) => (object.kind = "Secret"), /apiVersion or kind/],
  ];

  test.each(failures)("a hook that %s is named", async (_, then, message) => {
    const result = await admit([halfway(undefined, then)], {}, {}, { timeoutMs: 400 });
    expect(result).toBeDenied({ code: 500, by: "flaky", message });
    expect(result.status.message).toMatch(/^flaky: /);
  });

  test.each(failures)("under Ignore, one that %s leaves nothing behind", async (_, then) => {
    const result = await admit([halfway("Ignore", then), setter("a")], {}, {}, { timeoutMs: 400 });
    expect(result.object.data).toEqual({ k: "v", a: "1" });
    expect(result.warnings).toEqual([]);
    expect(result.auditAnnotations).toHaveProperty(["flaky/failed-open"]);
  });

  test("a denial holds under Ignore, even if the hook then throws", async () => {
    const validate = ({ deny }) => [deny("never"), JSON.parse("{")];
    expect(await admit([denier({ failurePolicy: "Ignore", validate })])).toBeDenied({ code: 403 });
  });

  test("a lookup of a kind without its apiVersion fails, rather than finds nothing", async () => {
    const validate = ({ cluster }) => cluster.get("Namespace", "default");
    expect(await admit([denier({ validate })])).toBeDenied({ code: 500, message: '"Namespace" is no kind' });
  });

  test("in a webhook, a hook that makes a cycle is named", async () => {
    const app = await appWith({ plugins: [{ name: "loop", mutate: ({ object }) => void (object.self = object) }] });
    const { response } = await post(app, "/mutate", reviewOf(configMap()));
    expect(response.status.message).toMatch(/^loop: .*nests more than/);
  });

  test("the signal aborts at the deadline", async () => {
    let seen;
    const validate = ({ signal }) => {
      seen = signal;
      return never();
    };
    await admit([{ name: "slow", validate }], {}, {}, { timeoutMs: 200 });
    expect(seen.aborted).toBe(true);
  });
});

describe("matching", () => {
  const terminating = (finalizers, k = "v") =>
    configMap({ k }, { deletionTimestamp: "2025-01-01T00:00:00Z", finalizers });
  const update = (object, oldObject = object) => ({ operation: "UPDATE", object, oldObject });
  const resources = [namespace("prod", { tier: "prod" })];
  const inProd = { namespaceSelector: { matchLabels: { tier: "prod" } } };

  test.each([
    ["its kind", { kinds: ["v1/ConfigMap"] }, {}, true],
    ["any version of its kind", { kinds: ["*/ConfigMap"] }, {}, true],
    ["another kind", { kinds: ["v1/Pod"] }, {}, false],
    ["the same kind in another group", { kinds: ["example.com/v1/ConfigMap"] }, {}, false],
    ["UPDATE by default", {}, update(configMap()), true],
    ["DELETE by default", {}, { operation: "DELETE", oldObject: configMap() }, false],
    ["DELETE when asked", { operations: ["DELETE"] }, { operation: "DELETE", oldObject: configMap() }, true],
    ["only the removal of a finalizer", {}, update(terminating([]), terminating(["a.example/b"])), false],
    ["that and another change", {}, update(terminating([], "new"), terminating(["a.example/b"])), true],
    ["a selected namespace", inProd, { namespace: "prod" }, true],
    ["another namespace", inProd, {}, false],
    ["a Namespace by its own labels", inProd, { object: namespace("new", { tier: "prod" }) }, true],
    [
      "the old object's labels",
      { objectSelector: { matchLabels: { a: "b" } } },
      update(configMap(), configMap({}, { labels: { a: "b" } })),
      true,
    ],
  ])("%s", async (_, match, request, runs) => {
    const result = await admit([denier({ match })], request, { resources });
    expect(result.deniedBy?.name).toBe(runs ? "no" : undefined);
  });

  test.each([
    [{ name: "x" }, "needs a mutate or a validate"],
    [denier({ match: { kinds: ["Pod"] } }), '"Pod" is no kind'],
    [denier({ match: { operations: ["create"] } }), "match.operations[0]: expected one of CREATE"],
    [denier({ match: { kinds: ["apps/Deployment"] } }), '"apps/Deployment" is no kind'],
    [denier({ match: { kinds: "v1/Pod" } }), "match.kinds: expected a list"],
    [denier({ match: { kind: ["v1/Pod"] } }), 'match.kind: unknown key (did you mean "kinds"?)'],
    [denier({ failurePolicy: "ignore" }), "failurePolicy: expected one of Fail, Ignore"],
    [denier({ reinvocationPolicy: "Always" }), "reinvocationPolicy: expected one of Never"],
    [function koordinator() {}, "call it, as in koordinator()"],
    [denier({ setup: () => Promise.reject(new Error("no licence")) }), 'plugin "no" could not be set up: no licence'],
  ])("a plugin that could never run stops the load: %#", async (plugin, fault) => {
    await expect(createAdmission({ plugins: [plugin] })).rejects.toThrow(fault);
  });
});

describe("rolling out", () => {
  test("warn admits, and says what would happen", async () => {
    const result = await admit([setter("a"), denier()], {}, { modes: { no: "warn", "set-a": "warn" } });
    expect(result.warnings).toEqual(["set-a would change /data/a", "no would deny this: never"]);
    expect(result.object.data).toEqual({ k: "v" });
  });

  test("audit leaves only an annotation", async () => {
    const result = await admit([denier()], {}, { modes: { no: "audit" } });
    expect(result).toMatchObject({
      allowed: true,
      warnings: [],
      auditAnnotations: { "no/audit": "would deny this: never" },
    });
  });

  test.each([
    ["namespace", { namespaces: ["default"] }, true],
    ["label", { labels: { legacy: "yes" } }, true],
    ["user", { users: ["ops"] }, true],
    ["name", { names: ["settings"] }, true],
    ["only some of the conditions", { names: ["settings"], users: ["dev"] }, false],
    ["another plugin", { names: ["settings"], plugins: ["other"] }, false],
    ["before its expiry", { names: ["settings"], expires: "2025-01-02" }, true],
  ])("an exemption by %s", async (_, conditions, exempt) => {
    const request = { object: configMap({}, { labels: { legacy: "yes" } }), userInfo: { username: "ops" } };
    const result = await admit([denier()], request, {
      ...deterministic(),
      exemptions: [{ reason: "migrating", ...conditions }],
    });
    expect(result.allowed).toBe(exempt);
    expect(result.auditAnnotations).toEqual(exempt ? { "no/exempt": "migrating" } : {});
  });

  test.each([
    [{ exemptions: [{ names: ["a"] }] }, "exemptions[0].reason: is required"],
    [{ exemptions: [{ reason: "r" }] }, "give namespaces, namespaceSelector"],
    [{ exemptions: [{ reason: "r", names: ["a"], expires: "soon 1" }] }, "expires: expected a date"],
    [{ exemptions: [{ reason: "r", names: ["a"], namespace: ["b"] }] }, 'did you mean "namespaces"'],
    [{ modes: { no: "off" } }, "modes.no: expected one of enforce, warn, audit"],
  ])("refuses %j", async (options, fault) => expect(admit([denier()], {}, options)).rejects.toThrow(fault));

  test.each([
    [{ plugins: [setter("team")], modes: { "set-taem": "warn" } }, 'did you mean "set-team"'],
    [{ plugins: [denier(), denier()] }, 'several plugins are named "no"'],
    [{ plugins: [denier({ match: { kinds: ["v1/Pods", "example.com/v1/Any"] } })] }, 'did you mean "v1/Pod"'],
    [{ plugins: [denier({ match: { kinds: ["v1/Deployment", "v1/PodExecOptions"] } })] }, '"apps/v1/Deployment"'],
  ])("a likely slip is pointed out: %#", async (options, said) => {
    const events = [];
    await createAdmission({ ...options, observe: (event) => events.push(event) });
    expect(events).toEqual([{ type: "notice", message: expect.stringContaining(said) }]);
  });
});

test.each([
  ["a spread of its context", (context) => ({ ...context })],
  ["its context with a function replaced", (context) => Object.assign(context, { warn() {} })],
  ["an heir of its context", (context) => Object.assign(Object.create(context), { warn() {} })],
])("a plugin can hand another %s", async (_, derive) => {
  const wrapper = { name: "wrapper", validate: (context) => denier().validate(derive(context)) };
  expect((await admit([wrapper])).status.message).toContain("never");
});
