import { describe, expect, test } from "vitest";
import { definePlugin } from "../../src/index.ts";
import { deterministic } from "../../src/testing/index.ts";
import { APPS, CORE, deployment, startCluster } from "../support/cluster.ts";

const WEB = `${APPS}/deployments/web`;
const JOBS = "/apis/batch/v1/namespaces/default/jobs";
const ENFORCE = "pod-security.kubernetes.io/enforce";

const image = (tag) => ({
  spec: { template: { spec: { containers: [{ name: "web", image: `images.example/web:${tag}` }] } } },
});
const workload = (kind, spec = {}) => ({ ...deployment(spec), kind });
const job = (spec) => ({
  metadata: { name: "web" },
  spec: { template: { spec: { ...deployment().spec.template.spec, restartPolicy: "Never" } }, ...spec },
});

async function start(options = {}) {
  const cluster = await startCluster({ workloads: true, ...options });
  const { api, must } = cluster;
  async function settled(path) {
    await api.settle();
    return must("GET", path);
  }
  const pods = async () => (await settled(`${CORE}/pods`)).items;
  const tags = async () => (await pods()).map(({ spec }) => spec.containers[0].image.at(-1)).join("");
  return { ...cluster, settled, pods, tags };
}

test("no Pod is made unless that is asked for", async () => {
  const { must, pods } = await start({ workloads: false });
  await must("POST", `${APPS}/deployments`, deployment());

  expect(await pods()).toEqual([]);
});

describe.each([
  { kind: "Deployment", spec: { replicas: 3 }, status: { updatedReplicas: 3, availableReplicas: 3, replicas: 3 } },
  { kind: "Deployment", spec: { replicas: 3, strategy: { type: "Recreate" } }, status: { updatedReplicas: 3 } },
  { kind: "StatefulSet", spec: { replicas: 3 }, status: { updatedReplicas: 3, currentReplicas: 3, readyReplicas: 3 } },
  { kind: "DaemonSet", spec: {}, status: { updatedNumberScheduled: 1, numberAvailable: 1 } },
])("a $kind with $spec", ({ kind, spec, status }) => {
  const path = `${APPS}/${kind.toLowerCase()}s`;
  const count = spec.replicas ?? 1;

  test("rolls out, replaces a deleted Pod, and takes its Pods with it", async () => {
    const { api, must, pods, settled, tags } = await start();
    await must("POST", path, workload(kind, spec));
    expect(await tags()).toBe("1".repeat(count));

    await must("PATCH", `${path}/web`, image(2));
    await must("DELETE", `${CORE}/pods/${(await pods())[0].metadata.name}`);
    expect(await tags()).toBe("2".repeat(count));
    expect((await settled(`${path}/web`)).status).toMatchObject(status);

    await must("DELETE", `${path}/web`, { propagationPolicy: "Foreground" });
    expect(await pods()).toEqual([]);
    expect(await api.settle()).toEqual([]);
  });

  test("says why its Pod was refused, and goes on once it is allowed", async () => {
    const { api, must, settled, tags } = await start();
    await must("PATCH", CORE, { metadata: { labels: { [ENFORCE]: "restricted" } } });
    await must("POST", path, workload(kind, spec));

    expect(await api.settle()).toEqual([expect.stringContaining("restricted")]);
    expect((await settled(`${CORE}/events`)).items).toMatchObject([{ reason: "FailedCreate" }]);

    await must("PATCH", CORE, { metadata: { labels: { [ENFORCE]: null } } });
    expect(await tags()).toBe("1".repeat(count));
  });
});

describe("a Deployment", () => {
  const noTwos = definePlugin({
    name: "no-twos",
    match: { kinds: ["v1/Pod"], operations: ["CREATE"] },
    validate({ object, request, deny }) {
      if (object.spec.containers[0].image.endsWith("2")) deny(request.userInfo.username);
    },
  });

  test("keeps its old Pods while the new ones are refused, and can be rolled back", async () => {
    const { must, settled, tags } = await start({ plugins: [noTwos] });
    await must("POST", `${APPS}/deployments`, deployment({ replicas: 4 }));
    await tags();

    await must("PATCH", WEB, image(2));
    expect(await tags()).toBe("111");
    expect((await settled(WEB)).status.conditions).toMatchObject([
      { type: "Available", status: "True" },
      { type: "Progressing", reason: "ProgressDeadlineExceeded" },
      { type: "ReplicaFailure", message: expect.stringContaining("kube-system:replicaset-controller") },
    ]);

    await must("PATCH", WEB, image(1));
    expect(await tags()).toBe("1111");
    expect(await settled(WEB)).toMatchObject({
      metadata: { annotations: { "deployment.kubernetes.io/revision": "3" } },
      status: { conditions: [{ type: "Available" }, { reason: "NewReplicaSetAvailable" }] },
    });
  });

  test("that is paused scales, but does not roll out", async () => {
    const { must, tags } = await start({ resources: [deployment()] });

    await must("PATCH", WEB, { spec: { ...image(2).spec, paused: true, replicas: 2 } });

    expect(await tags()).toBe("11");
  });

  test("keeps only its history's worth of ReplicaSets", async () => {
    const { api, must, settled } = await start({ resources: [deployment({ revisionHistoryLimit: 1 })] });
    for (const tag of [2, 3, 4]) await must("PATCH", WEB, image(tag)).then(api.settle);

    expect((await settled(`${APPS}/replicasets`)).items).toHaveLength(2);
  });

  test("stops at 1,000 Pods", async () => {
    const { api } = await start({ resources: [deployment({ replicas: 2_000_000_000 })] });

    expect(await api.settle()).toEqual([expect.stringContaining("at most 1000 Pods")]);
  });

  test("gets the same Pods from the same clock and seed", async () => {
    const pods = async () => (await start({ ...deterministic(), resources: [deployment({ replicas: 2 })] })).pods();

    expect(await pods()).toEqual(await pods());
  });
});

test("a StatefulSet replaces its Pods one at a time, from the last, and stops at one that stays", async () => {
  const { api, must, tags, watch } = await start({ resources: [workload("StatefulSet", { replicas: 4 })] });
  const held = await must("PATCH", `${CORE}/pods/web-1`, { metadata: { finalizers: ["example.com/keep"] } });
  const changes = await watch(`${CORE}/pods`, `resourceVersion=${held.metadata.resourceVersion}`);

  await must("PATCH", `${APPS}/statefulsets/web`, image(2));
  await tags();
  await api.close();

  const events = (await changes.take()).filter(({ type }) => type !== "MODIFIED");
  expect(events.map(({ type, object }) => `${type} ${object.metadata.name}`)).toEqual([
    "DELETED web-3",
    "ADDED web-3",
    "DELETED web-2",
    "ADDED web-2",
  ]);
});

test("a StatefulSet gets bound claims, and updates only from its partition on", async () => {
  const claim = {
    metadata: { name: "data" },
    spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } },
  };
  const spec = {
    replicas: 2,
    volumeClaimTemplates: [claim],
    updateStrategy: { type: "RollingUpdate", rollingUpdate: { partition: 1 } },
  };
  const { must, settled, tags } = await start({ resources: [workload("StatefulSet", spec)] });

  await must("PATCH", `${APPS}/statefulsets/web`, image(2));

  expect(await tags()).toBe("12");
  expect((await settled(`${CORE}/persistentvolumeclaims/data-web-1`)).status.phase).toBe("Bound");
});

test.each([
  { spec: {}, status: { succeeded: 1 } },
  { spec: { parallelism: 2 }, status: { succeeded: 2 } },
  { spec: { completions: 3, completionMode: "Indexed" }, status: { succeeded: 3, completedIndexes: "0-2" } },
])("a Job with $spec completes once it is resumed", async ({ spec, status }) => {
  const { must, pods, settled } = await start();
  await must("POST", JOBS, job({ ...spec, suspend: true }));
  expect(await pods()).toEqual([]);

  await must("PATCH", `${JOBS}/web`, { spec: { suspend: false } });

  const done = (await settled(`${JOBS}/web`)).status;
  expect(done).toMatchObject(status);
  expect(done.conditions.at(-1)).toMatchObject({ type: "Complete", status: "True" });
});

test("a test can make a Pod unready, and its Deployment shows it", async () => {
  const { must, pods, settled } = await start({ resources: [deployment()] });
  const [{ metadata }] = await pods();

  await must("PATCH", `${CORE}/pods/${metadata.name}/status`, {
    status: { conditions: [{ type: "Ready", status: "False" }] },
  });

  expect((await settled(WEB)).status.unavailableReplicas).toBe(1);
});

test("a load balancer gets an address", async () => {
  const { must, settled } = await start();
  const { spec } = await must("POST", `${CORE}/services`, {
    metadata: { name: "web" },
    spec: { type: "LoadBalancer", ports: [{ port: 80 }] },
  });

  expect((await settled(`${CORE}/services/web`)).status.loadBalancer.ingress).toMatchObject([{ ip: spec.clusterIP }]);
});
