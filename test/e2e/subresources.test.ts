import { afterAll, beforeAll, expect, test } from "vitest";
import { createAdmission, createApp } from "../../src/index.ts";
import { registrationRules } from "../../src/plugins/webhooks/rules.ts";
import { startApiServer } from "../support/api-server.ts";
import { pod } from "../support/objects.ts";
import { serveWebhook } from "../support/webhook.ts";

const DEFAULT = "/api/v1/namespaces/default";
const metadata = { name: "web" };
const binding = { apiVersion: "v1", kind: "Binding", metadata, target: { name: "node" } };

const refusing = (name, match) => ({ name, match, validate: ({ deny }) => deny("refused") });
const plugins = [
  refusing("exec", { kinds: ["v1/PodExecOptions"] }),
  refusing("connect", { operations: ["CONNECT"] }),
  refusing("binding", { kinds: ["v1/Binding"] }),
  refusing("eviction", { kinds: ["policy/v1/Eviction"] }),
  refusing("token", { kinds: ["authentication.k8s.io/v1/TokenRequest"] }),
  refusing("scale", { kinds: ["autoscaling/v1/Scale"] }),
];

let server;
let webhook;

beforeAll(async () => {
  server = await startApiServer();
  const template = { metadata: { labels: { app: "web" } }, spec: pod().spec };
  const controller = { apiVersion: "v1", kind: "ReplicationController", metadata, spec: { template } };
  await server.apply(pod(), controller, { apiVersion: "v1", kind: "ServiceAccount", metadata });
  const admission = await createAdmission({ kubernetesVersion: "1.34", plugins });
  const rules = registrationRules(admission.loaded(), "validate");
  webhook = await serveWebhook(server, createApp(admission), rules);
});

afterAll(async () => {
  await webhook?.close();
  await server?.stop();
});

test.each([
  ["exec", "POST", "pods/web/exec?command=sh&stdout=true", undefined],
  ["connect", "POST", "pods/web/attach?stdout=true", undefined],
  ["binding", "POST", "pods/web/binding", binding],
  ["binding", "POST", "bindings", binding],
  ["eviction", "POST", "pods/web/eviction", { apiVersion: "policy/v1", kind: "Eviction", metadata }],
  ["token", "POST", "serviceaccounts/web/token", { spec: {} }],
  ["scale", "PATCH", "replicationcontrollers/web/scale", { spec: { replicas: 2 } }],
])("under its derived registration, the plugin %s gets %s %s", async (name, method, path, body) => {
  const answer = await server.request(method, `${DEFAULT}/${path}`, body);
  expect(answer).toMatchObject({ status: 403, body: { message: expect.stringContaining(`${name}: refused`) } });
});
