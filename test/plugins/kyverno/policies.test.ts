import { describe, expect, test } from "vitest";
import { createAdmission } from "../../../src/index.ts";
import {
  admitUnder,
  exception,
  kyverno,
  requiring,
  rule,
  verdictUnder,
  workload,
} from "../../support/foreign-policies.ts";
import { apply, configMap, jsonPatch, namespace, pod } from "../../support/objects.ts";

const DENIED = expect.stringMatching(/Policy (\w+\/)?house-rule failed: not here$/);
const FAILED = expect.stringContaining("Policy house-rule error: ");
const NO_HOST_PID = "!object.spec.?hostPID.orValue(false)";
const when = (expression) => ({ matchConditions: [{ name: "when", expression }] });

describe("a ValidatingPolicy", () => {
  test.each([
    ["denies by default", requiring("false"), DENIED],
    ["in v1alpha1", { ...requiring("false"), apiVersion: "policies.kyverno.io/v1alpha1" }, DENIED],
    ["in v1beta1", { ...requiring("false"), apiVersion: "policies.kyverno.io/v1beta1" }, DENIED],
    [
      "stops at its first violation",
      requiring("", { validations: [{ expression: "false", message: "not here" }, { expression: "1 > 2" }] }),
      DENIED,
    ],
    [
      "composes a message",
      requiring("", { validations: [{ expression: "false", messageExpression: "'not ' + 'here'" }] }),
      DENIED,
    ],
    ["passes over what a condition leaves out", requiring("false", when("false")), "admitted"],
    ["fails on a condition's error", requiring("true", when("object.absent == 1")), FAILED],
    ["fails on a result that is no bool", requiring("object.kind"), FAILED],
    [
      "fails on a validation's error even under Ignore",
      requiring("object.absent == 1", { failurePolicy: "Ignore" }),
      FAILED,
    ],
    [
      "tolerates a condition's error under Ignore",
      requiring("false", { ...when("object.absent == 1"), failurePolicy: "Ignore" }),
      "admitted",
    ],
    [
      "cannot deny by an error under Audit",
      requiring("object.absent == 1", { validationActions: ["Audit"] }),
      "admitted",
    ],
    [
      "is off at admission if it says so",
      requiring("false", { evaluation: { admission: { enabled: false } } }),
      "admitted",
    ],
    [
      "selects by the object's labels",
      requiring("false", { match: { objectSelector: { matchLabels: { a: "b" } } } }),
      "admitted",
    ],
    [
      "selects by the Namespace's labels",
      requiring("false", { match: { namespaceSelector: { matchLabels: { tier: "prod" } } } }),
      DENIED,
    ],
    [
      "reads the Namespace in a condition",
      requiring("false", when("namespaceObject.metadata.labels.tier == 'prod'")),
      DENIED,
    ],
    ["reads the object through the request", requiring("request.object.kind != 'Pod'"), DENIED],
    ["applies in its own namespace", requiring("false", {}, { namespace: "default" }), DENIED],
    ["does not apply in another", requiring("false", {}, { namespace: "other" }), "admitted"],
  ])("%s", async (_, policy, want) => {
    expect(await verdictUnder([policy, namespace("default", { tier: "prod" })], pod())).toEqual(want);
  });

  test.each([
    ["admission", false],
    ["background", true],
  ])("whose %s evaluation is off gives an audit allowed: %s", async (occasion, allowed) => {
    const admission = await createAdmission({
      resources: [requiring("false", { evaluation: { [occasion]: { enabled: false } } })],
    });
    expect(await admission.admit({ object: pod() }, { isAudit: true })).toMatchObject({ allowed });
  });

  test("that is namespaced leaves cluster-scoped objects alone", async () => {
    const policy = requiring("false", { match: { resourceRules: [rule(["namespaces"])] } }, { namespace: "shop" });
    expect(await verdictUnder([policy], namespace("shop"))).toBe("admitted");
  });

  test("warns and records, as its actions say", async () => {
    const auditAnnotations = [{ key: "who", valueExpression: "object.metadata.name" }];
    const result = await admitUnder(
      [requiring("false", { validationActions: ["Warn", "Audit"], auditAnnotations })],
      pod(),
    );
    expect(result).toMatchObject({
      allowed: true,
      warnings: ["Policy house-rule failed: not here"],
      auditAnnotations: { "house-rule/violation": "not here", "house-rule/who": "web" },
    });
  });

  test("does not quote a Secret in an error", async () => {
    const policy = requiring("int(object.data.key) > 0", { match: { resourceRules: [rule(["secrets"])] } });
    const secret = { ...configMap({ key: "aHVudGVyMg==" }), kind: "Secret" };
    expect(await verdictUnder([policy], secret)).toMatch(/error is withheld[^=]*$/);
  });
});

describe("autogen", () => {
  const only = (controllers) => ({ autogen: { podControllers: { controllers } } });

  test.each(["Deployment", "DaemonSet", "StatefulSet", "ReplicaSet", "Job", "CronJob"])(
    "reaches a %s",
    async (kind) => {
      expect(await verdictUnder([requiring(NO_HOST_PID)], workload(kind, { hostPID: true }))).toEqual(DENIED);
      expect(await verdictUnder([requiring(NO_HOST_PID)], workload(kind))).toBe("admitted");
    },
  );

  test.each([
    ["takes only the listed controllers", requiring("false", only(["jobs"])), "admitted"],
    ["is off with an empty list", requiring("false", only([])), "admitted"],
    [
      "is off beside another resource",
      requiring("false", { match: { resourceRules: [rule(["pods", "services"])] } }),
      "admitted",
    ],
    ["reads the template's labels", requiring("object.metadata.labels.app != 'web'"), DENIED],
    ["reads the controller's namespace", requiring("object.metadata.namespace != 'default'"), DENIED],
  ])("%s", async (_, policy, want) => {
    expect(await verdictUnder([policy], workload("Deployment"))).toEqual(want);
  });

  test("applies a configuration to the template", async () => {
    const mutations = [apply("Object{metadata: Object.metadata{labels: {'first': object.spec.containers[0].name}}}")];
    const { object } = await admitUnder([kyverno("MutatingPolicy", { mutations })], workload("CronJob"));
    expect(object.spec.jobTemplate.spec.template.metadata.labels).toEqual({ app: "web", first: "web" });
    expect(object.metadata.labels).toBeUndefined();
  });
});

describe("a PolicyException", () => {
  const byImage = requiring("object.spec.containers.all(c, c.image in exceptions.allowedImages)");

  test.each([
    ["lifts the policy", requiring("false"), exception(when("object.metadata.name == 'web'")), "admitted"],
    ["only where its conditions hold", requiring("false"), exception(when("false")), DENIED],
    ["only until it expires", requiring("false"), exception({ expiresAt: "2001-01-01T00:00:00Z" }), DENIED],
    [
      "only the policy of that kind",
      requiring("false"),
      exception({ policyRefs: [{ kind: "MutatingPolicy", name: "house-rule" }] }),
      DENIED,
    ],
    ["hands over its images", byImage, exception({ images: ["images.example/web:1"] }), "admitted"],
    ["with images lifts nothing else", byImage, exception({ images: ["other"] }), DENIED],
    [
      "that fails excuses nothing",
      requiring("false", { failurePolicy: "Ignore" }),
      exception(when("object.absent == 1")),
      DENIED,
    ],
  ])("%s", async (_, policy, excuse, want) => {
    expect(await verdictUnder([policy, excuse], pod())).toEqual(want);
  });

  test("is gone after an update without it", async () => {
    const policy = requiring("false");
    const admission = await createAdmission({ resources: [policy, exception({})] });
    await admission.update([policy]);
    expect((await admission.admit({ object: pod() })).allowed).toBe(false);
  });
});

describe("a MutatingPolicy", () => {
  const label = (key, value) => apply(`Object{metadata: Object.metadata{labels: {'${key}': ${value}}}}`);
  const mutated = async (spec, object = pod()) => (await admitUnder([kyverno("MutatingPolicy", spec)], object)).object;

  test("shows each mutation the last one's result, and keeps a variable's first value", async () => {
    const variables = [{ name: "had", expression: "string(has(object.metadata.labels))" }];
    const mutations = [label("a", "variables.had"), label("b", "variables.had + '-' + object.metadata.labels.a")];
    expect((await mutated({ variables, mutations })).metadata.labels).toEqual({ a: "false", b: "false-false" });
  });

  test("changes nothing if one mutation fails under Ignore", async () => {
    const mutations = [label("a", "'1'"), jsonPatch("[JSONPatch{op: 'remove', path: '/absent'}]")];
    expect((await mutated({ failurePolicy: "Ignore", mutations })).metadata.labels).toBeUndefined();
  });

  test("replaces an atomic list only with useServerSideApply", async () => {
    const mutations = [
      apply("Object{spec: Object.spec{containers: [Object.spec.containers{name: 'web', args: ['x']}]}}"),
    ];
    expect(await verdictUnder([kyverno("MutatingPolicy", { mutations })], pod())).toMatch("atomic list");
    expect((await mutated({ mutations, evaluation: { useServerSideApply: true } })).spec.containers[0].args).toEqual([
      "x",
    ]);
  });

  test("takes a generated name for the listed one that it starts with", async () => {
    const spec = {
      match: { resourceRules: [rule(["pods"], { resourceNames: ["web"] })] },
      mutations: [label("a", "'1'")],
    };
    expect((await mutated(spec, pod({}, { name: undefined, generateName: "web-" }))).metadata.labels).toEqual({
      a: "1",
    });
  });
});

const other = (apiVersion, kind, spec = {}) => ({ apiVersion, kind, metadata: { name: "house-rule" }, spec });
const mutating = (spec) => kyverno("MutatingPolicy", { mutations: [apply("Object{}")], ...spec });

test.each([
  ["a ClusterPolicy", other("kyverno.io/v1", "ClusterPolicy"), "move it to a ValidatingPolicy"],
  ["a GeneratingPolicy", other("policies.kyverno.io/v1", "GeneratingPolicy"), "keep this one in Kyverno"],
  [
    "changes to existing objects",
    mutating({ evaluation: { mutateExisting: { enabled: true } } }),
    "spec.evaluation.mutateExisting: ",
  ],
  ["other targets", mutating({ targetMatchConstraints: {} }), "spec.targetMatchConstraints: "],
  ["JSON payloads", requiring("true", { evaluation: { mode: "JSON" } }), "not the mode JSON"],
  ["an unknown field", requiring("true", { validationAction: ["Deny"] }), "spec.validationAction: unknown field"],
  ["an unknown version", { ...requiring("true"), apiVersion: "policies.kyverno.io/v2" }, "apiVersion: expected"],
  ["an unknown function", requiring("generator.Apply('a', [])"), 'unknown function "generator.Apply"'],
  ["a client with its own CA", requiring("http.Client('').Get('https://a.example') == 1"), "NODE_EXTRA_CA_CERTS"],
  ["a write", requiring("resource.Post('v1', 'configmaps', 'a', {}) == 1"), "Postern makes no write"],
  ["an entry that is not loaded", requiring("globalContext.Get('pods') == 1"), "no such GlobalContextEntry"],
  ["an entry that calls out", other("kyverno.io/v2", "GlobalContextEntry", { apiCall: {} }), "spec.apiCall: "],
  [
    "a host that is not listed",
    requiring("http.Get('https://a.example/x') == 1"),
    "a.example is not among allowedHosts",
  ],
  ["image metadata with no host listed", requiring("image.GetMetadata(object.kind) == 1"), "no host is allowed"],
  [
    "a call from a namespaced policy",
    requiring("http.Get(object.kind) == 1", {}, { namespace: "a" }),
    "namespaced policy",
  ],
])("%s stops the load, by name", async (_, resource, problem) => {
  const error = await createAdmission({ resources: [resource] }).catch((thrown) => thrown);
  expect(error.message).toContain(`${resource.kind} "house-rule": `);
  expect(error.message).toContain(problem);
});
