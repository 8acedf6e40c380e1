import { CoreV1Api, KubeConfig, KubernetesObjectApi } from "@kubernetes/client-node";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { openCluster } from "./cluster.ts";
import { startOperator } from "./operator.ts";
import { SITE } from "./site.ts";

const cluster = await openCluster();
const admin = new KubeConfig();
admin.loadFromFile(cluster.kubeconfig);
const core = admin.makeApiClient(CoreV1Api);
const objects = KubernetesObjectApi.makeApiClient(admin);

const CONFIG_MAP = { apiVersion: "v1", kind: "ConfigMap" };
const DEPLOYMENT = { apiVersion: "apps/v1", kind: "Deployment" };

let namespace: string;
let stop: () => Promise<void>;

const shop = (type: typeof SITE) => ({ ...type, metadata: { name: "shop", namespace } });
const create = (spec = {}) => objects.create({ ...shop(SITE), spec: { page: "Hello", ...spec } });
/** The object, or the code of the refusal. */
const read = (type: typeof SITE) => objects.read(shop(type)).catch((error) => error.code);
const listed = async () =>
  (await core.readNamespacedConfigMap({ name: "directory", namespace: "sites" })).data?.[`${namespace}.shop`];
/** The operator works in the background, so a test waits for what it does. */
const soon = <T>(get: () => T) => expect.poll(get, { timeout: 30_000, interval: 20 });

async function createAndWait(): Promise<void> {
  await create();
  await soon(() => read(SITE)).toHaveProperty("status.observedGeneration", 1);
}

// The operator runs as its ServiceAccount, so every test also shows that its role is enough.
beforeAll(async () => {
  const request = { name: "operator", namespace: "sites", body: { spec: { audiences: [] } } };
  const { status } = await core.createNamespacedServiceAccountToken(request);
  const config = new KubeConfig();
  config.loadFromClusterAndUser(admin.clusters[0], { name: "operator", token: status?.token });
  stop = await startOperator(config, () => {});
});

beforeEach(async () => {
  const { metadata } = await core.createNamespace({ body: { metadata: { generateName: "test-" } } });
  namespace = metadata?.name as string;
});

afterAll(async () => {
  await stop?.();
  await cluster.close();
});

test("a Site gets a host, its objects and an entry in the directory", async () => {
  await createAndWait();

  expect(await read(SITE)).toHaveProperty("status.url", `https://shop.${namespace}.example.com`);
  expect(await read(CONFIG_MAP)).toHaveProperty("data", { "index.html": "Hello" });
  expect(await read(DEPLOYMENT)).toHaveProperty("spec.replicas", 1);
  expect(await listed()).toBe(`shop.${namespace}.example.com`);
});

test.each([
  { by: "the webhook", spec: { host: "shop.other.example.com" }, message: "spec.host must end in" },
  { by: "the CRD", spec: { replicas: -1 }, message: "spec.replicas" },
])("$by refuses $spec", async ({ spec, message }) => {
  await expect(create(spec)).rejects.toThrow(message);
});

test("a change to a Site reaches its Deployment", async () => {
  await createAndWait();

  await objects.replace({ ...(await read(SITE)), spec: { page: "Hello", replicas: 3 } });

  await soon(() => read(DEPLOYMENT)).toHaveProperty("spec.replicas", 3);
});

test("an owned object that is deleted comes back", async () => {
  await createAndWait();

  await objects.delete(shop(CONFIG_MAP));

  await soon(() => read(CONFIG_MAP)).toHaveProperty("data");
});

test("a deleted Site leaves the directory, and its objects are collected", async () => {
  await createAndWait();

  await objects.delete(shop(SITE));

  await soon(() => Promise.all([SITE, CONFIG_MAP, DEPLOYMENT].map(read))).toEqual([404, 404, 404]);
  expect(await listed()).toBeUndefined();
});

test("the finalizer does not hold up the deletion of a namespace", async () => {
  await createAndWait();

  await core.deleteNamespace({ name: namespace });

  await soon(() => core.readNamespace({ name: namespace }).catch((error) => error.code)).toBe(404);
  expect(await listed()).toBeUndefined();
});
