import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { connect } from "../../adapters/node/connect.ts";
import { restReader } from "../../src/cluster/rest-reader.ts";
import { watchReader } from "../../src/cluster/watch-reader.ts";
import { type ApiServer, startApiServer } from "../support/api-server.ts";
import { writeCertificate } from "../support/certificates.ts";
import { definitionOf, widget } from "../support/definitions.ts";
import { until } from "../support/processes.ts";
import { startWatchProxy } from "../support/watch-proxy.ts";
import { serveWebhook } from "../support/webhook.ts";

const CONFIG_MAPS = "/api/v1/namespaces/default/configmaps";

const folder = mkdtempSync(join(tmpdir(), "postern-client-"));
let server: ApiServer;
beforeAll(async () => {
  const { caFile } = await writeCertificate(folder, { client: "CN=jane, O=system:masters" });
  server = await startApiServer({ flags: [`--client-ca-file=${caFile}`] });
});
afterAll(async () => {
  await server?.stop();
  rmSync(folder, { recursive: true });
});

async function follow(kinds, kubeconfig = server.kubeconfig) {
  const reader = watchReader(await connect({ kubeconfig }), { watchSeconds: 6 });
  onTestFinished(() => reader.close());
  reader.follow(kinds);
  await until("the first list", reader.ready);
  return reader;
}

const create = (name, data = {}) => server.request("POST", CONFIG_MAPS, { metadata: { name }, data });
const namesIn = (reader, kind = "v1/ConfigMap") =>
  Promise.resolve(reader.list(kind, "default")).then((list) => list.map(({ metadata }) => metadata.name));

test("a webhook finds each object just after its creation while the watch is held back", async () => {
  const proxy = await startWatchProxy(server);
  onTestFinished(proxy.close);
  const reader = await follow(["v1/ConfigMap"], proxy.kubeconfig);
  const fetch = async (call) => {
    const { request, ...review } = await call.json();
    const allowed = (await reader.get("v1/ConfigMap", request.name, request.namespace)) !== undefined;
    return Response.json({ ...review, response: { uid: request.uid, allowed } });
  };
  const rule = { apiGroups: [""], apiVersions: ["v1"], resources: ["secrets"], operations: ["CREATE"] };
  const webhook = await serveWebhook(server, { fetch }, [rule]);
  onTestFinished(webhook.close);
  const createSecret = async (name) =>
    (await server.request("POST", "/api/v1/namespaces/default/secrets", { metadata: { name } })).status;
  const names = Array.from({ length: 40 }, (_, index) => `pair-${index}`);

  proxy.hold();
  const codes = await Promise.all(names.map((name) => create(name).then(() => createSecret(name))));

  expect(codes).toEqual(names.map(() => 201));
  expect(await createSecret("unpaired")).toBe(400);
  expect(await namesIn(reader)).toEqual([]);
  proxy.release();
  await until("the watch to catch up", async () => (await namesIn(reader)).length === names.length);
});

test("a scope's cache holds its objects alone, and follows their labels", async () => {
  const selector = { matchLabels: { tier: "gold" }, matchExpressions: [{ key: "old", operator: "DoesNotExist" }] };
  await Promise.all(["named", "gold", "other"].map((name) => create(name)));
  const scope = { kind: "v1/ConfigMap", namespace: "default" };
  const reader = await follow([
    { ...scope, name: "named" },
    { ...scope, selector },
  ]);
  const label = (labels) => server.request("PATCH", `${CONFIG_MAPS}/gold`, { metadata: { labels } });
  const golden = () => reader.list("v1/ConfigMap", "default", { selector }).length;

  await label({ tier: "gold" });
  await until("the label", () => golden() === 1);
  await label({ old: "yes" });
  await until("the other label", () => golden() === 0);

  expect(reader.get("v1/ConfigMap", "named", "default")).toMatchObject({ metadata: { name: "named" } });
  expect(reader.stats().liveReads).toBe(0);
  await reader.get("v1/ConfigMap", "other", "default");
  expect(reader.stats().liveReads).toBe(1);
});

test("a list of objects that are too large for one page is whole", async () => {
  await server.apply({ apiVersion: "v1", kind: "Namespace", metadata: { name: "large" } });
  const body = (index) => ({ metadata: { name: `n${index}` }, data: { value: "x".repeat(1_000_000) } });
  for (let index = 0; index < 12; index++)
    await server.request("POST", "/api/v1/namespaces/large/configmaps", body(index));

  const reader = await follow([{ kind: "v1/ConfigMap", namespace: "large" }]);

  expect(reader.list("v1/ConfigMap", "large")).toHaveLength(12);
});

test("a kind is picked up when its CRD is installed, and emptied when that is deleted", async () => {
  const kind = "example.com/v1/Widget";
  const reader = await follow([kind]);
  expect(reader.list(kind, "")).toEqual([]);

  await server.apply(definitionOf({ type: "object" }));
  await server.apply(widget({ metadata: { name: "first" } }));
  await until("the Widget", async () => (await namesIn(reader, kind)).includes("first"));

  await server.kubectl(["delete", "crd", "widgets.example.com"]);
  await until("no Widget", async () => (await namesIn(reader, kind)).length === 0);
  expect(await reader.list(kind, "", { live: true })).toEqual([]);
});

test.each([
  {
    name: "a client certificate",
    user: () => ({ "client-certificate": join(folder, "tls.crt"), "client-key": join(folder, "tls.key") }),
  },
  {
    name: "an exec plugin",
    user() {
      const apiVersion = "client.authentication.k8s.io/v1";
      const credential = JSON.stringify({ apiVersion, kind: "ExecCredential", status: { token: server.token } });
      return { exec: { apiVersion, command: "echo", args: [credential], interactiveMode: "Never" } };
    },
  },
])("reads with $name", async ({ user }) => {
  const reader = restReader(await connect({ kubeconfig: server.writeKubeconfig(user()) }));

  expect(await reader.get("v1/Namespace", "default", "")).toMatchObject({ metadata: { name: "default" } });
});

test("authorize gives RBAC's answer", async () => {
  const { authorize } = restReader(await connect({ kubeconfig: server.kubeconfig }));
  const resourceAttributes = { verb: "delete", resource: "pods" };

  expect(await authorize({ user: "jane", resourceAttributes })).toMatchObject({ allowed: false });
  expect(await authorize({ groups: ["system:masters"], resourceAttributes })).toMatchObject({ allowed: true });
});

test("no stale answer is given through a restart of the API server", async () => {
  await create("before");
  const reader = await follow(["v1/ConfigMap"]);

  await server.restart(async () => {
    await until("the outage to show", () => reader.stats().ageSeconds["v1/ConfigMap"] > 1);
    expect(reader.stats().failures).toBeGreaterThan(0);
    expect(reader.ready()).toBe(true);
    await expect(reader.get("v1/ConfigMap", "before", "default")).rejects.toThrow("ECONNREFUSED");
  });
  await server.request("DELETE", `${CONFIG_MAPS}/before`);
  await create("after");

  expect(await reader.get("v1/ConfigMap", "before", "default")).toBeUndefined();
  await until("the cache to recover", () => Array.isArray(reader.list("v1/ConfigMap", "default")));
  expect(await namesIn(reader)).toContain("after");
});
