// What the API server does by accident, and clients may still meet. `npm run sequences` found each.
import { describe, expect, test } from "vitest";
import { APPLY, APPS, CORE, startCluster, TABLE } from "../support/cluster.ts";
import { configMap } from "../support/objects.ts";

const JOBS = "/apis/batch/v1/namespaces/default/jobs";
const CLAIMS = `${CORE}/persistentvolumeclaims`;
const SERVICES = `${CORE}/services`;
const POOLS = "/apis/example.com/v1/pools";
const autoscalers = (version) => `/apis/autoscaling/${version}/namespaces/default/horizontalpodautoscalers`;

const metadata = { name: "one" };
const claim = { metadata, spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } } };
const job = {
  metadata,
  spec: { template: { spec: { restartPolicy: "Never", containers: [{ name: "web", image: "web:1" }] } } },
};
const pool = { apiVersion: "example.com/v1", kind: "Pool", metadata, spec: { replicas: 1 } };
const open = { type: "object", "x-kubernetes-preserve-unknown-fields": true };

function poolDefinition(status = {}) {
  const scale = { specReplicasPath: ".spec.replicas", statusReplicasPath: ".status.replicas" };
  const schema = { openAPIV3Schema: { type: "object", properties: { spec: open, status: { ...open, ...status } } } };
  const versions = [{ name: "v1", served: true, storage: true, schema, subresources: { status: {}, scale } }];
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: "pools.example.com" },
    spec: { group: "example.com", scope: "Cluster", names: { kind: "Pool", plural: "pools" }, versions },
  };
}

const fieldsOf = ({ body }) => body.details.causes.map(({ field }) => field);

describe("a write that seems idle takes a version if it stores what only reading had added", () => {
  test.each([
    ["a claim's phase", CLAIMS, claim, 2],
    ["a Job's inherited labels", JOBS, job, 2],
    ["nothing, for a Job with labels", JOBS, { ...job, metadata: { ...metadata, labels: { a: "b" } } }, 1],
    ["a custom resource's default status", POOLS, pool, 2],
  ])("%s", async (_, path, object, count) => {
    const { must } = await startCluster({ controllers: false, resources: [poolDefinition({ default: {} })] });
    const touch = () => must("PATCH", `${path}/one`, {});

    const [created, first, second] = [await must("POST", path, object), await touch(), await touch()];

    expect(new Set([created, first].map(({ metadata }) => metadata.resourceVersion)).size).toBe(count);
    expect(second).toEqual(first);
  });

  test("or an empty list that an apply leaves in a custom resource's metadata", async () => {
    const { must } = await startCluster({ resources: [poolDefinition()] });
    const apply = (more) =>
      must("PATCH", `${POOLS}/one?fieldManager=git`, { ...pool, metadata: { ...metadata, ...more } }, APPLY);

    const [before, after] = [await apply({}), await apply({ finalizers: [] })];

    expect(after.metadata.resourceVersion).not.toBe(before.metadata.resourceVersion);
  });
});

describe("an autoscaler in v1", () => {
  const spec = { scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name: "web" }, maxReplicas: 3 };

  test("gains an average value of 0 once its status is written back", async () => {
    const { must } = await startCluster();
    await must("POST", autoscalers("v1"), { metadata, spec });
    const write = async () => {
      await must("PATCH", `${autoscalers("v1")}/one/status`, { status: { currentCPUUtilizationPercentage: 80 } });
      return (await must("GET", `${autoscalers("v2")}/one`)).status.currentMetrics[0].resource.current;
    };

    expect([await write(), await write()]).toEqual([
      { averageUtilization: 80 },
      { averageUtilization: 80, averageValue: "0" },
    ]);
  });

  test("keeps the fields that Go always writes, when their applier moves to v2 and gives them up", async () => {
    const { must } = await startCluster();
    const apply = (version, more) => {
      const object = { apiVersion: `autoscaling/${version}`, kind: "HorizontalPodAutoscaler", metadata, ...more };
      return must("PATCH", `${autoscalers(version)}/one?fieldManager=git`, object, APPLY);
    };
    await apply("v1", { spec });

    expect((await apply("v2", {})).spec).toMatchObject(spec);
  });

  test("prints its targets in the stored order, which a delete leaves alone", async () => {
    const { must } = await startCluster({ controllers: false });
    const target = { type: "Utilization", averageUtilization: 50 };
    const metrics = ["cpu", "memory"].map((name) => ({ type: "Resource", resource: { name, target } }));
    await must("POST", autoscalers("v2"), { metadata, spec: { ...spec, metrics } });
    await must("DELETE", `${autoscalers("v1")}/one?propagationPolicy=Orphan`);

    const { rows } = await must("GET", autoscalers("v1"), undefined, TABLE);

    expect(rows[0].cells[2]).toBe("cpu: <unknown>/50%, memory: <unknown>/50%");
  });
});

test.each([
  ["shares the count", 1, "", 200],
  ["conflicts", 2, "", 409],
  ["fails if it is forced to change the count", 2, "&force=true", 500],
])("an apply to a custom resource's Scale %s", async (_, replicas, query, code) => {
  const { call, must } = await startCluster({ resources: [poolDefinition()] });
  await must("POST", POOLS, pool);
  const scale = { apiVersion: "autoscaling/v1", kind: "Scale", metadata, spec: { replicas } };

  expect((await call("PATCH", `${POOLS}/one/scale?fieldManager=git${query}`, scale, APPLY)).code).toBe(code);
});

test.each([
  [{ spec: { replicas: 2 } }, 500],
  [{ note: "a" }, 200],
])("a strategic merge of %j into free-form data gives %i", async (data, code) => {
  const { call, must } = await startCluster();
  const path = `${APPS}/controllerrevisions`;
  await must("POST", path, { metadata, revision: 1, data: { note: "a", spec: { replicas: 1 } } });
  const headers = { "content-type": "application/strategic-merge-patch+json" };

  expect((await call("PATCH", `${path}/one`, { data }, headers)).code).toBe(code);
});

test("a delete that drops the last finalizer conflicts with its own version", async () => {
  const { call, must } = await startCluster({ controllers: false });
  const held = await must("POST", `${CORE}/configmaps`, configMap({}, { ...metadata, finalizers: ["orphan"] }));
  const preconditions = { resourceVersion: held.metadata.resourceVersion };

  const answer = await call("DELETE", `${CORE}/configmaps/one`, { propagationPolicy: "Background", preconditions });

  expect(answer.code).toBe(409);
});

test("a dry run of that delete answers with an empty object", async () => {
  const { must } = await startCluster({ controllers: false });
  await must("POST", `${CORE}/configmaps`, configMap({}, { ...metadata, finalizers: ["orphan"] }));

  const answer = await must("DELETE", `${CORE}/configmaps/one?propagationPolicy=Background&dryRun=All`);

  expect(answer).toEqual({ apiVersion: "v1", kind: "ConfigMap", metadata: {} });
});

test("deleting no Jobs still warns of their Pods", async () => {
  const { call } = await startCluster();

  expect((await call("DELETE", JOBS)).headers.get("warning")).toContain("propagationPolicy");
});

test("a bound claim without its size is refused for the size alone", async () => {
  const { call, must } = await startCluster({ controllers: false });
  await must("POST", CLAIMS, claim);
  await must("PATCH", `${CLAIMS}/one/status`, { status: { phase: "Bound", capacity: { storage: "1Gi" } } });

  const answer = await call("PATCH", `${CLAIMS}/one`, { spec: { resources: { requests: { storage: null } } } });

  expect(fieldsOf(answer)).toEqual(["spec.resources[storage]", "spec.resources.requests.storage"]);
});

test.each([
  [{}, ["spec.ipFamilyPolicy"]],
  [{ ipFamilies: ["IPv4", "IPv6"] }, ["spec.ipFamilyPolicy", "spec.ipFamilies[1]"]],
])("a dual-stack Service with %j is refused for %j", async (more, fields) => {
  const { call } = await startCluster();
  const spec = { ports: [{ port: 80 }], ipFamilyPolicy: "RequireDualStack", ...more };

  expect(fieldsOf(await call("POST", SERVICES, { metadata, spec }))).toEqual(fields);
});

test("a Service keeps its internal traffic policy out of sight while it is an ExternalName", async () => {
  const { must } = await startCluster();
  await must("POST", SERVICES, { metadata, spec: { ports: [{ port: 80 }], internalTrafficPolicy: "Local" } });
  const policyAs = async (type, externalName) =>
    (await must("PATCH", `${SERVICES}/one`, { spec: { type, externalName } })).spec.internalTrafficPolicy;

  expect([await policyAs("ExternalName", "db.example"), await policyAs("ClusterIP", null)]).toEqual([
    undefined,
    "Local",
  ]);
});

test("an object loses its managers if a write cannot be given to one", async () => {
  const { must } = await startCluster();
  await must("POST", `${CORE}/serviceaccounts`, { metadata, secrets: [{ name: "token" }] });

  const patched = await must("PATCH", `${CORE}/serviceaccounts/one`, { secrets: [{ namespace: "other" }] });

  expect(patched.metadata.managedFields).toBeUndefined();
});

test("a Namespace that is not to orphan its dependents waits for them", async () => {
  const { must } = await startCluster({ controllers: false });
  await must("POST", "/api/v1/namespaces", { metadata });

  const deleted = await must("DELETE", "/api/v1/namespaces/one", { orphanDependents: false });

  expect(deleted.metadata.finalizers).toEqual(["foregroundDeletion"]);
});

test("a watch of Tables names its columns only once", async () => {
  const { api } = await startCluster();
  const response = await api.fetch("https://cluster.example/api/v1/namespaces?watch=1", { headers: TABLE });
  await api.close();

  const tables = (await response.text())
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line).object);

  expect(tables.map(({ columnDefinitions }) => columnDefinitions?.length)).toEqual([
    3,
    undefined,
    undefined,
    undefined,
  ]);
});

test("a Binding without a node gets 500", async () => {
  const { call } = await startCluster();

  const answer = await call("POST", `${CORE}/bindings`, { metadata, target: { kind: "Pod", name: "web" } });

  expect([answer.code, answer.body.reason]).toEqual([500, undefined]);
});

test("the status of a Service that became an ExternalName still shows its traffic policy", async () => {
  const { must } = await startCluster();
  await must("POST", SERVICES, { metadata, spec: { ports: [{ port: 80 }] } });
  await must("PATCH", `${SERVICES}/one`, { spec: { type: "ExternalName", externalName: "db.example" } });

  const [whole, status] = [await must("GET", `${SERVICES}/one`), await must("GET", `${SERVICES}/one/status`)];

  expect([whole.spec.internalTrafficPolicy, status.spec.internalTrafficPolicy]).toEqual([undefined, "Cluster"]);
});
