import { expect, test } from "vitest";
import { createAdmission } from "../../src/index.ts";
import { ruleMatches } from "../../src/pipeline/match/match.ts";
import { registrationRules } from "../../src/plugins/webhooks/rules.ts";
import { reviewOf } from "../../src/testing/index.ts";
import { definitionOf, OPEN, widget } from "../support/definitions.ts";

const metadata = { name: "web" };
const connect = (kind) => ({ operation: "CONNECT", name: "web", object: { apiVersion: "v1", kind } });
const binding = { apiVersion: "v1", kind: "Binding", metadata, target: { name: "node" } };
const eviction = { apiVersion: "policy/v1", kind: "Eviction", metadata };
const token = { apiVersion: "authentication.k8s.io/v1", kind: "TokenRequest", metadata };

const definition = definitionOf(OPEN, { subresources: { status: {} } });
definition.spec.names.kind = "Binding";
const namesake = widget({ kind: "Binding" });
const namesakesStatus = { operation: "UPDATE", object: namesake, oldObject: namesake, subResource: "status" };

/** The request that a plugin with this match got, and the rules that it would be registered with. */
async function seenBy(match, sent) {
  let request;
  const plugins = [{ name: "spy", match, validate: (context) => (request = context.request) }];
  const admission = await createAdmission({ plugins, resources: [definition] });
  expect(await admission.admit(sent)).toMatchObject({ allowed: true });
  return { request, rules: registrationRules(admission.loaded(), "validate") };
}

test.each([
  ["pods/exec", { kinds: ["v1/PodExecOptions"] }, connect("PodExecOptions")],
  ["pods/attach", { operations: ["CONNECT"] }, connect("PodAttachOptions")],
  ["nodes/proxy", { kinds: ["v1/NodeProxyOptions"] }, connect("NodeProxyOptions")],
  ["pods/binding", { kinds: ["v1/Binding"] }, { object: binding, subResource: "binding" }],
  ["bindings/", { kinds: ["v1/Binding"] }, { object: binding }],
  ["pods/eviction", { kinds: ["policy/v1/Eviction"] }, { object: eviction, subResource: "eviction" }],
  ["serviceaccounts/token", { kinds: [`${token.apiVersion}/TokenRequest`] }, { object: token, subResource: "token" }],
  ["widgets/status", { subResources: ["status"] }, namesakesStatus],
])("%s reaches a plugin that matches %j, and its registration asks for it", async (path, match, sent) => {
  const { request, rules } = await seenBy(match, sent);
  expect(`${request?.resource.resource}/${request?.subResource}`).toBe(path);
  expect(rules.some((rule) => ruleMatches(rule, request, request.resource.version))).toBe(true);
});

test("a custom kind named Binding does not bring in its status", async () => {
  expect((await seenBy({ kinds: ["example.com/v1/Binding"] }, namesakesStatus)).request).toBeUndefined();
});

test("a review of a custom kind's status needs no CRD", () => {
  const { request } = reviewOf(widget(), { operation: "UPDATE", subResource: "status" });
  expect(request).toMatchObject({ resource: { resource: "widgets" }, subResource: "status" });
});
