import { existsSync } from "node:fs";
import { CoreV1Api, KubeConfig, makeInformer, V1MicroTime } from "@kubernetes/client-node";
import { K8s, kind } from "kubernetes-fluent-client";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { startCluster } from "../../adapters/testing/index.ts";
import { createAdmission } from "../../src/index.ts";
import { reviewOf } from "../../src/testing/index.ts";
import { configMap, pod } from "../support/objects.ts";

const namespace = "default";
const soon = (get) => expect.poll(get, { timeout: 30_000, interval: 10 });

function clientOf({ kubeconfig }) {
  const config = new KubeConfig();
  config.loadFromFile(kubeconfig);
  return { config, core: config.makeApiClient(CoreV1Api) };
}

async function start(options = {}) {
  const cluster = await startCluster(options);
  onTestFinished(() => cluster.close());
  return { cluster, ...clientOf(cluster) };
}

describe("@kubernetes/client-node", () => {
  test.each([
    { expired: false, lists: 1 },
    { expired: true, lists: 2 },
  ])(
    "has an informer that misses nothing when its watch breaks, with expired: $expired",
    async ({ expired, lists }) => {
      const { cluster, config, core } = await start({ resources: [configMap()] });
      const informer = makeInformer(config, "/api/v1/configmaps", () => core.listConfigMapForAllNamespaces());
      const seen = [];
      for (const verb of ["add", "delete"] as const)
        informer.on(verb, ({ metadata }) => seen.push(`${verb} ${metadata.name}`));
      await informer.start();

      expect(cluster.breakWatches({ expired })).toBe(1);
      await core.deleteNamespacedConfigMap({ namespace, name: "settings" });
      await core.createNamespacedConfigMap({ namespace, body: { metadata: { name: "later" } } });

      await soon(() => seen).toEqual(["add settings", "delete settings", "add later"]);
      expect(cluster.requests({ verb: "list" })).toHaveLength(lists);
      await informer.stop();
    },
  );

  test("is held to the roles of the user whose kubeconfig it has", async () => {
    const { cluster } = await start();
    const { core } = clientOf(cluster.as({ serviceAccount: "default/default" }));

    await expect(core.listNamespacedSecret({ namespace })).rejects.toMatchObject({ code: 403 });
  });

  test("gives objects that admit() and reviewOf() take, and leave as they are", async () => {
    const { core } = await start();
    const created = await core.createNamespacedPod({ namespace, body: pod() });
    const { creationTimestamp } = created.metadata;
    const admission = await createAdmission();

    const result = await admission.admit({ operation: "UPDATE", object: created, oldObject: created });

    const metadata = { creationTimestamp: creationTimestamp.toISOString().replace(".000", "") };
    expect(result).toMatchObject({ allowed: true, object: { metadata } });
    expect(reviewOf(created, { operation: "DELETE" }).request.oldObject).toMatchObject({ metadata });
    expect(created.metadata.creationTimestamp).toBeInstanceOf(Date);
  });

  test.each([
    { renewTime: new V1MicroTime(1500), want: { object: { spec: { renewTime: "1970-01-01T00:00:01.500000Z" } } } },
    // Its JSON has three decimals, and the server wants six.
    { renewTime: new Date(1500), want: { allowed: false } },
  ])("has times that count as their JSON: $want", async ({ renewTime, want }) => {
    const object = {
      apiVersion: "coordination.k8s.io/v1",
      kind: "Lease",
      metadata: { name: "a" },
      spec: { renewTime },
    };

    expect(await (await createAdmission()).admit({ object })).toMatchObject(want);
  });
});

test("kubernetes-fluent-client applies, patches, lists, watches and deletes", async () => {
  const { cluster } = await start();
  vi.stubEnv("KUBECONFIG", cluster.kubeconfig);
  onTestFinished(() => void vi.unstubAllEnvs());
  const metadata = { name: "settings", namespace, labels: { team: "shop" } };
  await K8s(kind.ConfigMap).Apply({ metadata, data: { a: "1" } });
  const seen = [];
  const watcher = K8s(kind.ConfigMap).Watch(({ data }, phase) => void seen.push(`${phase} ${data.a}`));
  await watcher.start();
  onTestFinished(() => watcher.close());
  await soon(() => cluster.requests({ verb: "watch" })).toHaveLength(1);

  await K8s(kind.ConfigMap, metadata).Patch([{ op: "replace", path: "/data/a", value: "2" }]);
  const { items } = await K8s(kind.ConfigMap).InNamespace(namespace).WithLabel("team", "shop").Get();
  await K8s(kind.ConfigMap).Delete(items[0]);

  await soon(() => seen).toEqual(["ADDED 1", "MODIFIED 2", "DELETED 2"]);
});

test("a closed cluster leaves no kubeconfig, and can be closed again", async () => {
  const { cluster } = await start();
  expect(existsSync(cluster.kubeconfig)).toBe(true);

  await cluster.close();

  expect(existsSync(cluster.kubeconfig)).toBe(false);
});
