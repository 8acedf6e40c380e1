// Drawn sets of rules, registered with a real API server: each write must reach Postern once if a hook wants it.
import { once } from "node:events";
import { createServer } from "node:https";
import { json } from "node:stream/consumers";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { webhookConfigurations } from "../../src/config/registration/configurations.ts";
import { createAdmission } from "../../src/index.ts";
import { compileSelector } from "../../src/kube/selector.ts";
import { startApiServer } from "../support/api-server.ts";
import { makeCertificate } from "../support/certificates.ts";
import { namespace } from "../support/objects.ts";
import { until } from "../support/processes.ts";

const LABELS = [{}, { a: "1" }, { a: "2", b: "1" }, { a: "1", b: "1" }];
const PATH = "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations";

const requirement = fc.constantFrom(
  { key: "a", operator: "In", values: ["1"] },
  { key: "a", operator: "NotIn", values: ["2"] },
  { key: "a", operator: "Exists" },
  { key: "b", operator: "In", values: ["1", "2"] },
  { key: "b", operator: "DoesNotExist" },
);
const selector = fc.record({ matchExpressions: fc.uniqueArray(requirement, { maxLength: 2 }) });
const rule = fc.record({
  apiGroups: fc.constantFrom(["*"], [""], ["", "rbac.authorization.k8s.io"]),
  apiVersions: fc.constantFrom(["*"], ["v1"]),
  resources: fc.constantFrom(["*"], ["*/*"], ["configmaps"], ["configmaps", "clusterroles"], ["namespaces", "secrets"]),
  operations: fc.constantFrom(["*"], ["CREATE"], ["CREATE", "DELETE"]),
  scope: fc.constantFrom("*", "*", "Namespaced", "Cluster"),
});
const plugin = fc.record({
  match: fc.record({ rules: fc.tuple(rule), namespaceSelector: selector, objectSelector: selector }),
  failurePolicy: fc.constantFrom("Fail", "Ignore"),
});
const DRAWS = fc.sample(fc.array(plugin, { minLength: 2, maxLength: 5 }), {
  seed: 1,
  numRuns: Number(process.env.DRAWS ?? 12),
});

const [server, certificate] = await Promise.all([startApiServer(), makeCertificate()]);
const calls = new Map();
const listener = createServer(certificate, async (call, response) => {
  const { request, ...review } = await json(call);
  calls.get(request.name)?.push(call.url.split(/[/?]/)[1]);
  response.setHeader("content-type", "application/json");
  response.end(JSON.stringify({ ...review, response: { uid: request.uid, allowed: true } }));
});
await once(listener.listen(0, "127.0.0.1"), "listening");
const url = `https://127.0.0.1:${listener.address().port}`;
await server.apply(...LABELS.map((labels, index) => namespace(`n${index}`, labels)));
afterAll(() => {
  listener.close().closeAllConnections();
  return server.stop();
});

const WRITES = LABELS.flatMap((labels) => [
  { group: "", resource: "namespaces", path: "/api/v1", labels, selectedBy: labels },
  { group: "rbac.authorization.k8s.io", resource: "clusterroles", path: "/apis/rbac.authorization.k8s.io/v1", labels },
  ...LABELS.flatMap((selectedBy, index) =>
    ["configmaps", "secrets"].map((resource) => {
      return { group: "", resource, path: `/api/v1/namespaces/n${index}`, labels, selectedBy, isNamespaced: true };
    }),
  ),
]);

function wants({ match: { rules, namespaceSelector, objectSelector } }, write) {
  const [{ apiGroups, resources, scope }] = rules;
  const has = (list, name) => list.some((entry) => entry.startsWith("*") || entry === name);
  return (
    has(apiGroups, write.group) &&
    has(resources, write.resource) &&
    ["*", write.isNamespaced ? "Namespaced" : "Cluster"].includes(scope) &&
    (!write.selectedBy || compileSelector(namespaceSelector)(write.selectedBy)) &&
    compileSelector(objectSelector)(write.labels)
  );
}

/** The first path segment of each call that a dry run makes. */
async function callsFor({ path, resource, labels }) {
  const name = `x${crypto.randomUUID()}`;
  calls.set(name, []);
  const { status, body } = await server.request("POST", `${path}/${resource}?dryRun=All`, {
    metadata: { name, labels },
  });
  expect(status, body.message).toBe(201);
  return calls.get(name);
}

async function register(plugins, marker) {
  const pipeline = (await createAdmission({ plugins })).loaded();
  const [, configuration] = webhookConfigurations(pipeline, { url, prefix: "", ca: certificate.ca });
  const at = (webhook, segment) => ({
    ...webhook,
    clientConfig: { ...webhook.clientConfig, url: `${url}/${segment}` },
  });
  const { clientConfig, sideEffects, admissionReviewVersions } = configuration.webhooks[0];
  const rules = [{ apiGroups: [""], apiVersions: ["v1"], resources: ["serviceaccounts"], operations: ["CREATE"] }];
  const sentinel = { name: "loaded.postern.test", clientConfig, sideEffects, admissionReviewVersions, rules };
  const webhooks = [...configuration.webhooks.map((each) => at(each, each.failurePolicy)), at(sentinel, marker)];

  await server.request("DELETE", `${PATH}/postern`);
  const { status, body } = await server.request("POST", PATH, { ...configuration, webhooks });
  expect(status, body.message).toBe(201);
  const probe = { path: "/api/v1/namespaces/default", resource: "serviceaccounts" };
  await until("the registration", async () => (await callsFor(probe)).includes(marker));
}

test.each(DRAWS.map((drawn, index) => ({ drawn, index })))("draw $index", async ({ drawn, index }) => {
  await register(
    drawn.map((each, at) => ({ ...each, name: `p${at}`, validate() {} })),
    `draw-${index}`,
  );

  const made = await Promise.all(WRITES.map(callsFor));

  const policiesFor = (write) => drawn.filter((each) => wants(each, write)).map(({ failurePolicy }) => failurePolicy);
  const strictest = (write) => policiesFor(write).sort().slice(0, 1);
  expect(WRITES.map((write, at) => [write, made[at]])).toEqual(WRITES.map((write) => [write, strictest(write)]));
});
