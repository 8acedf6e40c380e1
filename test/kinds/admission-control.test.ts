import { describe, expect, test } from "vitest";
import { createAdmission } from "../../src/admission.ts";
import { writesOfKind } from "./support/manifest.ts";

const GROUP = "admissionregistration.k8s.io";
const rules = [{ apiGroups: ["example.com"], apiVersions: ["v1"], operations: ["CREATE"], resources: ["widgets"] }];
const matchConstraints = { resourceRules: rules };

describe("a webhook", () => {
  const clientConfig = { service: { namespace: "widgets", name: "webhook" } };
  const webhooks = [
    { name: "widgets.example.com", admissionReviewVersions: ["v1"], sideEffects: "None", clientConfig, rules },
  ];
  const hook = writesOfKind(`${GROUP}/v1/MutatingWebhookConfiguration`, { webhooks }).at("webhooks[0]");
  hook.admits(
    "the least one, with defaults",
    {},
    {
      ".failurePolicy": "Fail",
      ".matchPolicy": "Equivalent",
      ".reinvocationPolicy": "Never",
      ".timeoutSeconds": 10,
      ".namespaceSelector": {},
      ".rules[0].scope": "*",
      ".clientConfig.service.port": 443,
    },
  );
  hook.refuses("a short name", { ".name": "example.com" }, ".name Invalid");
  hook.refuses("side effects", { ".sideEffects": "Some" }, ".sideEffects NotSupported");
  hook.refuses("plain HTTP", { ".clientConfig": { url: "http://widgets.invalid" } }, ".clientConfig.url Invalid");
  hook.refuses(
    "no namespace, at the server's path",
    { ".clientConfig.service.namespace": "" },
    ".clientConfig.service.name Required",
  );
  hook.refuses("a wildcard in company", { ".rules[0].operations[1]": "*" }, ".rules[0].operations Invalid");
  hook.refuses(
    "a covered subresource",
    { ".rules[0].resources": ["pods/*", "pods/log"] },
    ".rules[0].resources[1] Invalid",
  );
  hook.refuses(
    "a condition on params",
    { ".matchConditions": [{ name: "a", expression: "params.a == 1" }] },
    ".matchConditions[0].expression Invalid",
  );
});

describe("a validating policy", () => {
  const fields = { spec: { matchConstraints, validations: [{ expression: "true" }] } };
  const spec = writesOfKind(`${GROUP}/v1/ValidatingAdmissionPolicy`, fields).at("spec");
  const validation = spec.at(".validations[0]");
  spec.admits(
    "the least one, with defaults",
    {},
    { ".failurePolicy": "Fail", ".matchConstraints.matchPolicy": "Equivalent" },
  );
  spec.refuses("nothing to do", { ".validations": [] }, ".validations Required", ".auditAnnotations Required");
  spec.refuses(
    "a broken variable, and not its use",
    { ".variables": [{ name: "a", expression: "1 +" }], ".validations[0].expression": "variables.a == 1" },
    ".variables[0].expression Invalid",
  );
  validation.refuses("a result of unknown type", { ".expression": "object.spec.paused" }, ".expression Invalid");
  validation.admits("a message whose type follows from a literal", { ".messageExpression": "'bad ' + object.kind" });
  validation.refuses("a message of two lines", { ".message": "a\nb" }, ".message Invalid");

  for (const expression of ["int('x') == 1", "'a'.find('(') == ''"]) {
    validation.refuses(`the bad constant in ${expression}`, { ".expression": expression }, ".expression InternalError");
  }
  for (const expression of ["duration('1d') == duration('24h')", "'a'.matches('(')"]) {
    validation.refuses(`the bad literal in ${expression}`, { ".expression": expression }, ".expression Invalid");
  }

  for (const [expression, minor] of [
    ["format.named('uuid').hasValue()", 32],
    ["authorizer.requestResource.labelSelector('a=b').check('list').allowed()", 32],
    ["[1].all(i, v, i < v)", 33],
    ["[1].first().hasValue()", 33],
    ["isSemver('1.2.3') && [1].last().hasValue()", 34],
  ] as const) {
    validation
      .until(minor - 1)
      .refuses(`${expression} too early`, { ".expression": expression }, ".expression Invalid");
    validation.since(minor).admits(expression, { ".expression": expression });
  }
  spec
    .until(34)
    .refuses(
      "sortBy() in a variable",
      { ".variables": [{ name: "a", expression: "[2, 1].sortBy(n, n)" }] },
      ".variables[0].expression Invalid",
    );
  spec
    .until(34)
    .refuses(
      "distinct() in a condition",
      { ".matchConditions": [{ name: "a", expression: "[1, 1].distinct() == [1]" }] },
      ".matchConditions[0].expression Invalid",
    );

  test("keeps a stored expression that is too new, and takes no other", async () => {
    const admission = await createAdmission({ kubernetesVersion: "1.34" });
    const policy = (...expressions: string[]) => ({
      apiVersion: `${GROUP}/v1`,
      kind: "ValidatingAdmissionPolicy",
      metadata: { name: "sorted" },
      spec: { matchConstraints, validations: expressions.map((expression) => ({ expression })) },
    });
    const stored = "[1].sort() == [1]";

    const result = await admission.admit({
      operation: "UPDATE",
      oldObject: policy(stored),
      object: policy(stored, "[2].sort() == [2]"),
    });

    expect(result).toMatchObject({
      status: {
        message: expect.stringContaining("Kubernetes 1.34 does not take sort() in a new expression"),
        details: { causes: [{ field: "spec.validations[1].expression" }] },
      },
    });
  });
});

describe("a mutating policy", () => {
  const mutations = [{ patchType: "ApplyConfiguration", applyConfiguration: { expression: "Object{}" } }];
  const fields = { spec: { matchConstraints, mutations, reinvocationPolicy: "Never" } };
  const spec = writesOfKind(`${GROUP}/v1beta1/MutatingAdmissionPolicy`, fields).since(34).at("spec");
  const mutation = spec.at(".mutations[0]");
  spec.refuses(
    "DELETE",
    { ".matchConstraints.resourceRules[0].operations": ["DELETE"] },
    ".matchConstraints.resourceRules.operations NotSupported",
  );
  mutation.refuses(
    "the other type's field",
    { ".patchType": "JSONPatch" },
    ".applyConfiguration Invalid",
    ".jsonPatch Required",
  );
  mutation.refuses(
    "null for an Object",
    { ".applyConfiguration.expression": "null" },
    ".applyConfiguration.expression Invalid",
  );
  mutation.refuses(
    "a list of unknown type",
    { "": { patchType: "JSONPatch", jsonPatch: { expression: "[]" } } },
    ".jsonPatch.expression Invalid",
  );
});

describe("a policy's binding", () => {
  const fields = { spec: { policyName: "widgets", validationActions: ["Deny"] } };
  const spec = writesOfKind(`${GROUP}/v1/ValidatingAdmissionPolicyBinding`, fields).at("spec");
  spec.refuses("Deny with Warn", { ".validationActions[1]": "Warn" }, ".validationActions Invalid");
  spec.refuses(
    "params with no word on their absence",
    { ".paramRef.name": "limits" },
    ".paramRef.parameterNotFoundAction Required",
  );
});
