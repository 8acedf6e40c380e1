import { describe, expect, test } from "vitest";
import { createAdmission, createApp } from "../../../src/index.ts";
import { admitThrough } from "../../../src/testing/index.ts";
import "../../../src/testing/vitest.ts";
import { apply, configMap, mutatingPolicy, namespace, resourceRule, validatingPolicy } from "../../support/objects.ts";
import { SCENARIOS, SHARED, summary } from "./scenarios.ts";

const checks = (expression) => ({ validations: [{ expression }] });
const admit = async (resources, options = {}) =>
  (await createAdmission({ resources, ...options })).admit({ object: configMap(), userInfo: { username: "dev" } });

describe("as the API server answers", async () => {
  const admission = await createAdmission({
    kubernetesVersion: "1.34",
    resources: [namespace("default"), ...SHARED, ...SCENARIOS.flatMap(({ resources }) => resources)],
  });

  test.each(SCENARIOS)("admit(): $name", async ({ object, want }) => {
    expect(summary((await admission.admit({ object })) as any, want)).toEqual(want);
  });

  test.each(SCENARIOS.filter((each) => !each.needsServerSteps))("as a webhook: $name", async ({ object, want }) => {
    expect(summary((await admitThrough(createApp(admission), { object })) as any, want)).toEqual(want);
  });
});

test.each([
  { condition: "true", want: { "p/seen": "yes" } },
  { condition: "object.absent == 1", want: {} },
])("audit annotations under the condition $condition", async ({ condition, want }) => {
  const spec = {
    matchConditions: [{ name: "c", expression: condition }],
    auditAnnotations: [{ key: "seen", valueExpression: "'yes'" }],
  };
  expect((await admit(validatingPolicy("p", spec))).auditAnnotations).toEqual(want);
});

describe("loading", () => {
  test.each([
    [
      validatingPolicy("p", checks("object.a ==\n  nope")),
      /Policy "p": spec.validations\[0\].expression: line 2, column 3.*\n.*nope\n.*\^/,
    ],
    [validatingPolicy("p", { validation: [] }), "spec.validation: unknown field"],
    [validatingPolicy("p", {}), "needs at least one validation or audit annotation"],
    [validatingPolicy("p", checks("true"), { validationActions: undefined }), "spec.validationActions: Required"],
    [validatingPolicy("p", checks("true"), { paramRef: {} }), "set name or selector"],
    [validatingPolicy("p", { ...checks("true"), failurePolicy: "fail" }), "spec.failurePolicy: "],
    [validatingPolicy("p", checks("params.a")), /params/],
    [
      validatingPolicy("p", { ...checks("true"), match: { objectSelector: { matchLabels: { on: true } } } }),
      "in quotes",
    ],
    [validatingPolicy("p", checks("authorizer.path('/').check('get').allowed()")), /"p": it uses `authorizer`/],
    [mutatingPolicy("p", { mutations: [apply("Object{")] }), "spec.mutations[0].applyConfiguration.expression"],
  ])("a policy that cannot be used stops it: %#", async (resources, fault) => {
    await expect(createAdmission({ resources })).rejects.toThrow(fault);
  });

  test("a policy without a binding, and a binding without a policy, are pointed out", async () => {
    const events = [];
    await createAdmission({
      resources: validatingPolicy("limits", checks("false"), { policyName: "limit" }),
      observe: (event) => events.push(event),
    });
    expect(events.map(({ message }) => message)).toEqual([
      expect.stringMatching(/no ValidatingAdmissionPolicy "limit" \(did you mean "limits"\?\)/),
      expect.stringContaining("no binding names this policy"),
    ]);
  });

  test("one that only an API server would refuse runs, and is pointed out", async () => {
    const events = [];
    const resources = validatingPolicy("p", { validations: [{ expression: "false", reason: "Unauthorized" }] });
    expect(await admit(resources, { observe: (event) => events.push(event) })).toBeDenied({ code: 401 });
    expect(events[0].message).toContain("spec.validations[0].reason: an API server would refuse this");
  });

  test("a kind in the place of a resource is pointed out", async () => {
    const events = [];
    const match = { resourceRules: [resourceRule(["pods", "Deployment"])] };
    const resources = validatingPolicy("p", { match, ...checks("false") });
    await createAdmission({ resources, observe: (event) => events.push(event) });
    expect(events).toMatchObject([{ message: expect.stringContaining('"Deployment" matches nothing') }]);
  });

  test.each(["v1alpha1", "v1beta1", "v1"])("a %s mutating policy runs for a cluster that has none", async (version) => {
    const resources = mutatingPolicy("m", { mutations: [apply('Object{data: {"k": "v"}}')] }).map((each) => ({
      ...each,
      apiVersion: `admissionregistration.k8s.io/${version}`,
    }));
    expect(await admit(resources, { kubernetesVersion: "1.31" })).toMatchObject({ object: { data: { k: "v" } } });
  });

  test("no policy judges a policy", async () => {
    const resources = validatingPolicy("all", { match: { resourceRules: [resourceRule(["*"])] }, ...checks("false") });
    expect(await (await createAdmission({ resources })).admit({ object: resources[0] })).toBeAdmitted();
  });
});

test("Audit and auditAnnotations reach the audit event", async () => {
  const spec = { ...checks("false"), auditAnnotations: [{ key: "who", valueExpression: "request.userInfo.username" }] };
  const { auditAnnotations } = await admit(validatingPolicy("p", spec, { validationActions: ["Audit"] }));
  expect(auditAnnotations["p/who"]).toBe("dev");
  expect(JSON.parse(auditAnnotations["validation.policy.admission.k8s.io/validation_failure"])).toEqual([
    {
      message: "failed expression: false",
      policy: "p",
      binding: "p",
      expressionIndex: 0,
      validationActions: ["Audit"],
    },
  ]);
});

describe("authorizer", () => {
  const may = (verb) => `authorizer.group('').resource('pods').check('${verb}').allowed()`;
  const resources = validatingPolicy("p", {
    validations: [may("get"), `!${may("delete")}`, may("get")].map((expression) => ({ expression })),
  });

  test("asks once for each distinct question", async () => {
    const asked = [];
    const authorize = async ({ user, resourceAttributes: { verb } }) =>
      asked.push(`${user} ${verb}`) && { allowed: verb === "get" };
    expect(await admit(resources, { authorize })).toBeAdmitted();
    expect(asked).toEqual(["dev get", "dev delete"]);
  });

  test("a failed review allows nothing", async () => {
    expect(await admit(resources, { authorize: () => Promise.reject(new Error("down")) })).toBeDenied({ by: "p" });
  });
});
