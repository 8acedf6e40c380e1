import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { APPLY, APPS, CORE, deployment, startCluster } from "../support/cluster.ts";
import { pod } from "../support/objects.ts";

const WEB = `${APPS}/deployments/web`;

test("status and spec are written apart", async () => {
  const { must } = await startCluster({ resources: [deployment()] });

  await must("PATCH", `${WEB}/status`, { spec: { replicas: 9 }, status: { replicas: 2 } });
  const object = await must("PATCH", WEB, { status: { replicas: 7 } });

  expect(object).toMatchObject({ spec: { replicas: 1 }, status: { replicas: 2 }, metadata: { generation: 1 } });
});

test("admission sees a Scale, and its manager comes to own the replicas", async () => {
  const seen = [];
  const plugins = [
    {
      name: "watcher",
      match: { subResources: ["*"], kinds: ["autoscaling/v1/Scale", "apps/v1/Deployment"] },
      validate: ({ object }) => void seen.push(object.kind),
    },
  ];
  const { must } = await startCluster({ plugins, resources: [deployment()] });

  const scale = await must("PATCH", `${WEB}/scale?fieldManager=hpa`, { spec: { replicas: 3 } });

  const { spec, metadata } = await must("GET", WEB);
  expect([seen, scale.status.selector, spec.replicas, metadata.generation]).toEqual([["Scale"], "app=web", 3, 2]);
  expect(metadata.managedFields).toContainEqual(expect.objectContaining({ manager: "hpa", subresource: "scale" }));
});

test("a Pod is bound once", async () => {
  const { call, must } = await startCluster({ resources: [pod()] });
  const bind = (name) => call("POST", `${CORE}/pods/web/binding`, { metadata: { name: "web" }, target: { name } });

  expect([(await bind("a")).code, (await bind("b")).code]).toEqual([201, 409]);
  expect(await must("GET", `${CORE}/pods/web`)).toMatchObject({
    spec: { nodeName: "a" },
    status: { conditions: [{ type: "PodScheduled" }] },
  });
});

test("two evictions cannot share one disruption", async () => {
  const status = { phase: "Running", conditions: [{ type: "Ready", status: "True" }] };
  const pods = ["a", "b"].map((name) => ({ ...pod({ nodeName: "n" }, { name }), status }));
  const budget = {
    apiVersion: "policy/v1",
    kind: "PodDisruptionBudget",
    metadata: { name: "all" },
    spec: { selector: {}, minAvailable: 1 },
    status: { observedGeneration: 1, disruptionsAllowed: 1, currentHealthy: 2, desiredHealthy: 1 },
  };
  const { call } = await startCluster({ resources: [...pods, budget] });

  const answers = await Promise.all(
    ["a", "b"].map((name) => call("POST", `${CORE}/pods/${name}/eviction`, { metadata: { name } })),
  );

  expect(answers.map(({ code }) => code).sort()).toEqual([201, 429]);
});

test.each(["log", "exec", "attach", "portforward", "proxy/index.html"])("%s is refused, and says why", async (name) => {
  const { call } = await startCluster({ resources: [pod()] });

  expect(await call("GET", `${CORE}/pods/web/${name}`)).toMatchObject({
    code: 400,
    body: { message: expect.stringContaining("runs no containers") },
  });
});

describe("a Service", () => {
  const SERVICES = `${CORE}/services`;
  const service = (name, spec = {}) => ({
    metadata: { name },
    spec: { type: "NodePort", ports: [{ port: 80 }], ...spec },
  });

  test("keeps its address and port when it is replaced without them, and frees them when it goes", async () => {
    const { call, must } = await startCluster();
    const { spec } = await must("POST", SERVICES, service("a"));
    const rival = service("b", { clusterIP: spec.clusterIP, ports: spec.ports });

    expect(spec).toMatchObject({
      clusterIP: expect.stringMatching(/^10\.96\./),
      ports: [{ nodePort: expect.any(Number) }],
    });
    expect((await must("PUT", `${SERVICES}/a`, service("a"))).spec).toEqual(spec);
    expect((await call("POST", SERVICES, rival)).body.details.causes).toMatchObject([{ field: "spec.clusterIPs" }]);
    await must("DELETE", `${SERVICES}/a`);
    expect((await call("POST", SERVICES, rival)).code).toBe(201);
  });

  test("gets another address if its own is taken while a hook waits", async () => {
    const { must } = await startCluster({ random: () => 0, plugins: [{ name: "slow", validate: () => sleep(1) }] });

    const created = await Promise.all(["a", "b", "c"].map((name) => must("POST", SERVICES, service(name))));

    expect(new Set(created.flatMap(({ spec }) => [spec.clusterIP, spec.ports[0].nodePort])).size).toBe(6);
  });
});

describe("one object is read in any version", () => {
  test("an autoscaler loses nothing on its way through v1", async () => {
    const at = (version) => `/apis/autoscaling/${version}/namespaces/default/horizontalpodautoscalers`;
    const metrics = [
      { type: "External", external: { metric: { name: "queue" }, target: { type: "Value", value: "5" } } },
      { type: "Resource", resource: { name: "cpu", target: { type: "Utilization", averageUtilization: 60 } } },
    ];
    const given = {
      scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name: "web" },
      maxReplicas: 3,
      metrics,
      behavior: { scaleDown: { selectPolicy: "Min" } },
    };
    const { must } = await startCluster();
    const { spec } = await must("POST", at("v2"), { metadata: { name: "web" }, spec: given });

    const old = await must("PATCH", `${at("v1")}/web`, { spec: { maxReplicas: 4 } });

    expect(old.spec.targetCPUUtilizationPercentage).toBe(60);
    expect((await must("GET", `${at("v2")}/web`)).spec).toEqual({ ...spec, maxReplicas: 4 });
  });

  test("an autoscaler keeps the order of its metrics, which v1 could not", async () => {
    const cpu = {
      type: "Resource",
      resource: { name: "cpu", target: { type: "Utilization", averageUtilization: 60 } },
    };
    const metrics = [cpu, { ...cpu, resource: { ...cpu.resource, name: "memory" } }];
    const spec = {
      scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name: "web" },
      maxReplicas: 3,
      metrics,
    };
    const { must } = await startCluster();

    const path = "/apis/autoscaling/v2/namespaces/default/horizontalpodautoscalers";
    expect((await must("POST", path, { metadata: { name: "web" }, spec })).spec.metrics).toEqual(metrics);
  });

  test("an apply in v1 can give up all the metadata that it applied in v2", async () => {
    const spec = { scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name: "web" }, maxReplicas: 3 };
    const { must } = await startCluster();
    const apply = (version, fieldManager, metadata) => {
      const path = `/apis/autoscaling/${version}/namespaces/default/horizontalpodautoscalers/web?fieldManager=${fieldManager}`;
      const object = {
        apiVersion: `autoscaling/${version}`,
        kind: "HorizontalPodAutoscaler",
        metadata: { name: "web", ...metadata },
        spec,
      };
      return must("PATCH", path, object, APPLY);
    };
    await apply("v1", "two", {});
    await apply("v2", "one", { labels: { old: "yes" } });

    expect((await apply("v1", "one", {})).metadata.labels).toBeUndefined();
  });

  test("an Event is in both of its groups", async () => {
    const { must } = await startCluster();
    await must("POST", `${CORE}/events`, {
      metadata: { name: "e" },
      message: "hello",
      involvedObject: { name: "web", namespace: "default" },
    });

    const { items } = await must("GET", "/apis/events.k8s.io/v1/events?fieldSelector=regarding.name=web");

    expect(items).toMatchObject([{ note: "hello", regarding: { name: "web" } }]);
  });
});
