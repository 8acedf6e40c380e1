import { describe, expect, test } from "vitest";
import { createAdmission } from "../../src/index.ts";
import { admitUnder, constraint, template, verdictUnder } from "../support/foreign-policies.ts";
import { configMap, namespace, pod } from "../support/objects.ts";

const DENIED = expect.stringMatching(/\[everywhere\] not here$/);
const checks = (expression, more = {}) => ({ validations: [{ expression, message: "not here" }], ...more });
const NEVER = template(checks("false"));
const labelled = { matchLabels: { tier: "prod" } };

test.each([
  ["no match at all", {}, pod(), DENIED],
  ["the kind", { kinds: [{ apiGroups: [""], kinds: ["Pod"] }] }, pod(), DENIED],
  ["another kind", { kinds: [{ apiGroups: [""], kinds: ["Pod"] }] }, configMap(), "admitted"],
  ["the kind in any group", { kinds: [{ kinds: ["Pod"] }] }, pod(), DENIED],
  ["every kind of another group", { kinds: [{ apiGroups: ["apps"], kinds: ["*"] }] }, pod(), "admitted"],
  ["another scope", { scope: "Cluster" }, pod(), "admitted"],
  ["a prefix of namespaces", { namespaces: ["def*"] }, pod(), DENIED],
  ["other namespaces", { namespaces: ["*-prod"] }, pod(), "admitted"],
  ["an excluded namespace", { excludedNamespaces: ["default"] }, pod(), "admitted"],
  ["an excluded Namespace itself", { excludedNamespaces: ["kube-*"] }, namespace("kube-x"), "admitted"],
  [
    "namespaces, for a cluster-scoped object",
    { namespaces: ["a"] },
    { apiVersion: "v1", kind: "Node", metadata: { name: "n" } },
    DENIED,
  ],
  ["the object's labels", { labelSelector: labelled }, pod({}, { labels: { tier: "prod" } }), DENIED],
  ["labels that the object lacks", { labelSelector: labelled }, pod(), "admitted"],
  ["the Namespace's labels", { namespaceSelector: labelled }, pod(), DENIED],
  ["labels that the Namespace lacks", { namespaceSelector: labelled }, pod({}, { namespace: "bare" }), "admitted"],
  ["the end of a name", { name: "*eb" }, pod(), DENIED],
  ["another name", { name: "db*" }, pod(), "admitted"],
  ["generated objects alone", { source: "Generated" }, pod(), "admitted"],
])("a constraint that matches %s", async (_, match, object, want) => {
  const resources = [NEVER, constraint({ match }), namespace("default", { tier: "prod" })];
  expect(await verdictUnder(resources, object)).toEqual(want);
});

test("a constraint on Pods sees a container that is added for debugging", async () => {
  const debugged = pod({ ephemeralContainers: [{ name: "debug", image: "busybox" }] });
  const request = { operation: "UPDATE", oldObject: pod(), subResource: "ephemeralcontainers" };
  const resources = [NEVER, constraint({ match: { kinds: [{ apiGroups: [""], kinds: ["Pod"] }] } })];
  expect(await verdictUnder(resources, debugged, { request })).toEqual(DENIED);
});

test.each([
  [{}, "admitted"],
  [{ operations: ["DELETE"] }, DENIED],
])("a deletion under a template with %j", async (target, want) => {
  const resources = [template(checks("variables.anyObject.kind != 'Pod'"), { target }), constraint()];
  expect(await verdictUnder(resources, undefined, { request: { operation: "DELETE", oldObject: pod() } })).toEqual(
    want,
  );
});

test("a Config keeps namespaces from every constraint", async () => {
  const spec = { match: [{ excludedNamespaces: ["def*"], processes: ["*"] }] };
  const config = { apiVersion: "config.gatekeeper.sh/v1alpha1", kind: "Config", metadata: { name: "config" }, spec };
  expect(await verdictUnder([NEVER, constraint(), config], pod())).toBe("admitted");
});

const scoped = (action, name) => ({
  enforcementAction: "scoped",
  scopedEnforcementActions: [{ action, enforcementPoints: [{ name }] }],
});
const RECORDED = { allowed: true, warnings: [], auditAnnotations: { "everywhere/violation": "not here" } };

test.each([
  [{ enforcementAction: "deny" }, { allowed: false, status: { code: 403 } }],
  [{ enforcementAction: "warn" }, { allowed: true, warnings: ["[everywhere] not here"] }],
  [{ enforcementAction: "dryrun" }, RECORDED],
  [scoped("deny", "validation.gatekeeper.sh"), { allowed: false }],
  [scoped("deny", "audit.gatekeeper.sh"), RECORDED],
])("%j", async (spec, want) => {
  expect(await admitUnder([NEVER, constraint(spec)], pod())).toMatchObject(want);
});

test.each([
  ["a false condition", checks("false", { matchCondition: [{ name: "never", expression: "false" }] }), "admitted"],
  ["an error", checks("object.absent == 1"), expect.stringContaining("no such key: absent")],
  ["an error under Ignore", checks("object.absent == 1", { failurePolicy: "Ignore" }), "admitted"],
  ["no parameters", checks("variables.params != null"), DENIED],
])("a template with %s", async (_, source, want) => {
  expect(await verdictUnder([template(source), constraint()], pod())).toEqual(want);
});

describe("parameters", () => {
  const schema = {
    type: "object",
    properties: { names: { type: "array", items: { type: "string" } }, most: { type: "integer", default: 2 } },
  };
  const listing = template(checks("variables.params.most == 2 && object.metadata.name in variables.params.names"), {
    schema,
  });

  test.each([
    [["web"], "admitted"],
    [["db"], DENIED],
  ])("%j reach the template, with their defaults", async (names, want) => {
    expect(await verdictUnder([listing, constraint({ parameters: { names } })], pod())).toEqual(want);
  });

  test.each([
    [{ nmaes: [] }, 'spec.parameters.nmaes: the template has no such parameter (did you mean "names"?)'],
    [{ names: "web" }, "spec.parameters.names: "],
  ])("%j stop the load", async (parameters, problem) => {
    await expect(createAdmission({ resources: [listing, constraint({ parameters })] })).rejects.toThrow(problem);
  });

  test("that a legacy schema lacks are kept", async () => {
    const legacy = {
      ...template(checks("variables.params.extra != 1"), { schema }),
      apiVersion: "templates.gatekeeper.sh/v1beta1",
    };
    expect(await verdictUnder([legacy, constraint({ parameters: { extra: 1 } })], pod())).toEqual(DENIED);
  });
});

test.each([
  ["Rego", [template({}, { target: { code: [], rego: "package a" } })], /"houserule": .*cannot run Rego: add CEL/],
  ["a constraint without its template", [constraint()], /"everywhere": kind: no ConstraintTemplate defines HouseRule/],
  ["an unknown action", [NEVER, constraint({ enforcementAction: "block" })], /"everywhere": spec.enforcementAction/],
  ["a misspelt match", [NEVER, constraint({ match: { namespace: ["a"] } })], /spec.match.namespace: unknown field/],
  ["a broken expression", [template(checks("1 +"))], /code\[0\].source.validations\[0\].expression: line 1/],
  [
    "a mutator",
    [{ ...constraint(), apiVersion: "mutations.gatekeeper.sh/v1", kind: "Assign" }],
    /Assign "everywhere": .*rewrite it/,
  ],
])("%s stops the load", async (_, resources, problem) => {
  await expect(createAdmission({ resources })).rejects.toThrow(problem);
});
