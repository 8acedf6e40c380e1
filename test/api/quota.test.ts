import { expect, test } from "vitest";
import { openCluster } from "../../src/api/open.ts";
import { quotaStatusOf } from "../../src/api/quota/status.ts";
import { CORE, startCluster } from "../support/cluster.ts";

/** A quota that has been counted, and found unused. */
function quota(hard: Record<string, string>, spec = {}): any {
  const used = Object.fromEntries(Object.keys(hard).map((name) => [name, "0"]));
  const metadata = { name: "q", namespace: "default" };
  return { apiVersion: "v1", kind: "ResourceQuota", metadata, spec: { hard, ...spec }, status: { hard, used } };
}

const objectOf = (kind: string, spec: object, rest = {}) => ({
  apiVersion: "v1",
  kind,
  metadata: { name: "a" },
  spec,
  ...rest,
});
const container = (limits?: object, name = "a") => ({ name, image: "a:1", resources: { limits } });
const pod = (limits?: object, spec = {}, rest = {}) =>
  objectOf("Pod", { containers: [container(limits)], ...spec }, rest);
const service = (type: string) => objectOf("Service", { type, ports: [{ port: 80 }] });
const claim = (storage: string) =>
  objectOf("PersistentVolumeClaim", {
    storageClassName: "gold",
    accessModes: ["ReadWriteOnce"],
    resources: { requests: { storage } },
  });
const pathOf = ({ kind }) => `${CORE}/${kind.toLowerCase()}s`;
const GOLD = "gold.storageclass.storage.k8s.io/requests.storage";
const ofPriority = (operator: string) => ({
  scopeSelector: { matchExpressions: [{ scopeName: "PriorityClass", operator, values: ["high"] }] },
});

test.each([
  { name: "requests.cpu", object: pod({ cpu: "100m" }, { initContainers: [container({ cpu: "2" }, "b")] }), used: "2" },
  { name: "limits.memory", object: pod({ memory: "1Gi" }), used: "1Gi" },
  { name: "requests.a.example/gpu", object: pod({ "a.example/gpu": "2" }), used: "2" },
  { name: "pods", object: pod(), spec: { scopes: ["BestEffort"] }, used: "1" },
  { name: "pods", object: pod({ cpu: "1" }), spec: { scopes: ["BestEffort"] }, used: "0" },
  { name: "pods", object: pod(undefined, { activeDeadlineSeconds: 5 }), spec: { scopes: ["Terminating"] }, used: "1" },
  { name: "pods", object: pod(), spec: ofPriority("In"), used: "0" },
  { name: "pods", object: pod(), spec: ofPriority("NotIn"), used: "1" },
  { name: "services.nodeports", object: service("LoadBalancer"), used: "1" },
  { name: "services.loadbalancers", object: service("NodePort"), used: "0" },
  { name: GOLD, object: claim("1.5Gi"), used: "1536Mi" },
  { name: "count/configmaps", object: objectOf("ConfigMap", undefined), used: "1" },
])("admission and a recount agree on $used of $name", async ({ name, object, spec, used }) => {
  const limit = quota({ [name]: "1Ti" }, spec);
  const { must } = await startCluster({ resources: [limit] });
  await must("POST", pathOf(object), object);

  expect((await must("GET", `${CORE}/resourcequotas/q`)).status.used).toEqual({ [name]: used });
  expect(quotaStatusOf(await openCluster({ resources: [object] }), limit).used).toEqual({ [name]: used });
});

test("a recount leaves out finished Pods, and names that nothing uses up", async () => {
  const cluster = await openCluster({ resources: [pod(undefined, {}, { status: { phase: "Succeeded" } })] });
  const limit = quota({ pods: "1", "count/pods": "1", "count/no.such": "1", "count/events": "1" });

  expect(quotaStatusOf(cluster, limit).used).toEqual({ pods: "0", "count/pods": "1" });
});

test.each([
  {
    hard: { cpu: "1" },
    object: pod({ cpu: "2" }),
    says: "exceeded quota: q, requested: cpu=2, used: cpu=0, limited: cpu=1",
  },
  { hard: { "limits.memory": "1Gi" }, object: pod({ cpu: "2" }), says: "must specify limits.memory for: a" },
])("refuses with: $says", async ({ hard, object, says }) => {
  const { call } = await startCluster({ resources: [quota(hard)] });

  expect((await call("POST", pathOf(object), object)).body).toMatchObject({
    code: 403,
    message: expect.stringContaining(says),
  });
});

test("an update is charged what it adds, and a dry run or a failed write nothing", async () => {
  const resources = [quota({ services: "2", "services.nodeports": "0" })];
  const { must, call } = await startCluster({ resources, controllers: false });
  await must("POST", `${CORE}/services?dryRun=All`, service("ClusterIP"));
  await must("POST", `${CORE}/services`, service("ClusterIP"));
  await must("PATCH", `${CORE}/services/a`, { metadata: { labels: { a: "b" } } });

  expect((await call("POST", `${CORE}/services`, service("ClusterIP"))).code).toBe(409);
  expect((await call("PATCH", `${CORE}/services/a`, { spec: { type: "NodePort" } })).code).toBe(403);
  expect((await must("GET", `${CORE}/resourcequotas/q`)).status.used.services).toBe("1");
});

test("concurrent creates take no more room than there is, even while a hook waits", async () => {
  const plugins = [{ name: "slow", validate: () => new Promise((resolve) => setTimeout(resolve, 1)) }];
  const { must, call } = await startCluster({ resources: [quota({ secrets: "7" })], plugins });

  const create = (_, index) => call("POST", `${CORE}/secrets`, { metadata: { name: `s${index}` } });
  await Promise.all(Array.from({ length: 50 }, create));

  expect((await must("GET", `${CORE}/secrets`)).items).toHaveLength(7);
});

test("what is created while a new quota is being counted is counted too", async () => {
  const validate = () => call("POST", `${CORE}/secrets`, { metadata: { name: "late" } });
  const plugins = [{ name: "meddler", match: { kinds: ["v1/ResourceQuota"], subResources: ["status"] }, validate }];
  const { api, must, call } = await startCluster({ plugins, controllers: true });

  await must("POST", `${CORE}/resourcequotas`, quota({ secrets: "1" }));
  await api.settle();

  expect((await must("GET", `${CORE}/resourcequotas/q`)).status.used).toEqual({ secrets: "1" });
});
