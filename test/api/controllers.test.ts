import { describe, expect, test } from "vitest";
import { createApiServer } from "../../src/api/index.ts";
import { definePlugin } from "../../src/index.ts";
import { CORE, DEFINITIONS, startCluster } from "../support/cluster.ts";
import { pod } from "../support/objects.ts";

const MAPS = `${CORE}/configmaps`;
const ROLES = "/apis/rbac.authorization.k8s.io/v1/clusterroles";
const HOLD = ["example.com/hold"];
const RELEASE = { metadata: { finalizers: null } };

const ownedBy = (...owners) =>
  owners.map(({ apiVersion, kind, metadata: { name, uid } }) => ({
    apiVersion,
    kind,
    name,
    uid,
    blockOwnerDeletion: true,
  }));

async function start(options = {}) {
  const cluster = await startCluster(options);
  const { api, must } = cluster;
  return {
    ...cluster,
    make: (name, owners = [], metadata = {}) =>
      must("POST", MAPS, { metadata: { name, ownerReferences: ownedBy(...owners), ...metadata } }),
    async settled(path) {
      await api.settle();
      return must("GET", path);
    },
    async names(path = MAPS) {
      await api.settle();
      return (await must("GET", path)).items.map(({ metadata }) => metadata.name);
    },
  };
}

describe("garbage collection", () => {
  test.each([
    { policy: "Background", left: ["held"] },
    { policy: "Foreground", left: ["child", "held", "parent"] },
    { policy: "Orphan", left: ["child", "held"] },
  ])("in the mode $policy leaves $left", async ({ policy, left }) => {
    const { make, must, names } = await start();
    await make("held", [await make("child", [await make("parent")])], { finalizers: HOLD });

    await must("DELETE", `${MAPS}/parent`, { propagationPolicy: policy });
    expect(await names()).toEqual(left);

    await must("PATCH", `${MAPS}/held`, RELEASE);
    expect(await names()).toEqual(policy === "Orphan" ? left : []);
  });

  test("keeps an object that has another owner, and drops the dead reference", async () => {
    const { make, must, settled } = await start();
    const [first, second] = [await make("first"), await make("second")];
    await make("child", [first, second]);

    await must("DELETE", `${MAPS}/first`);

    expect((await settled(`${MAPS}/child`)).metadata.ownerReferences).toEqual(ownedBy(second));
  });

  test("ends a circle of owners in the foreground", async () => {
    const { make, must, names } = await start();
    const second = await make("second", [await make("first")]);
    await must("PATCH", `${MAPS}/first`, { metadata: { ownerReferences: ownedBy(second) } });

    await must("DELETE", `${MAPS}/first`, { propagationPolicy: "Foreground" });

    expect(await names()).toEqual([]);
  });

  test.each([
    { name: "deletes the dependent of another uid", change: { metadata: { name: "parent", uid: "old" } }, left: [] },
    { name: "keeps the dependent of an unknown kind", change: { kind: "Unknown" }, left: ["child"] },
  ])("$name", async ({ change, left }) => {
    const { make, names } = await start();
    await make("child", [{ ...(await make("parent")), ...change }]);

    expect(await names()).toEqual([...left, "parent"]);
  });

  test("keeps a cluster-wide object whose owner would be in a namespace", async () => {
    const { make, must, names } = await start();
    await must("POST", ROLES, { metadata: { name: "mine", ownerReferences: ownedBy(await make("parent")) } });

    await must("DELETE", `${MAPS}/parent`);

    expect(await names(ROLES)).toContain("mine");
  });

  test("deletes what the objects of a deleted CRD owned", async () => {
    const { make, must, names } = await start();
    const versions = [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema: { type: "object" } } }];
    const spec = { group: "example.com", scope: "Cluster", names: { plural: "herds", kind: "Herd" }, versions };
    await must("POST", DEFINITIONS, { metadata: { name: "herds.example.com" }, spec });
    const herd = { apiVersion: "example.com/v1", kind: "Herd", metadata: { name: "h" } };
    await make("child", [await must("POST", "/apis/example.com/v1/herds", herd)]);

    await must("DELETE", `${DEFINITIONS}/herds.example.com`);

    expect(await names()).toEqual([]);
  });

  test("goes through admission, tells what was refused, and tries again", async () => {
    let isGuarded = true;
    const guard = definePlugin({
      name: "guard",
      match: { operations: ["DELETE"] },
      validate({ request: { userInfo }, deny }) {
        if (isGuarded && userInfo.username !== "admin") deny(userInfo.username);
      },
    });
    const { api, make, must, names } = await start({ plugins: [guard] });
    await make("child", [await make("parent")]);

    await must("DELETE", `${MAPS}/parent`);
    expect(await api.settle()).toEqual([expect.stringMatching(/^configmaps default\/child: .*garbage-collector/)]);

    isGuarded = false;
    expect(await names()).toEqual([]);
  });

  test("gives up on a plugin that keeps undoing its work", async () => {
    let turn = 0;
    const stubborn = definePlugin({
      name: "stubborn",
      match: { kinds: ["v1/ConfigMap"], operations: ["UPDATE"] },
      mutate({ object }) {
        Object.assign(object.metadata, { finalizers: ["orphan"], labels: { turn: String(turn++) } });
      },
    });
    const { api, make, must } = await start({ plugins: [stubborn] });
    await make("parent");

    await must("DELETE", `${MAPS}/parent`, { propagationPolicy: "Orphan" });

    expect(await api.settle()).toEqual([expect.stringContaining("never settles")]);
  });
});

describe("a namespace", () => {
  const SHOP = "/api/v1/namespaces/shop";
  const settings = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "settings", namespace: "shop" } };

  test("says what holds it, and goes after its last object", async () => {
    const held = { ...settings, metadata: { name: "held", namespace: "shop", finalizers: HOLD } };
    const { must, names, settled } = await start({ resources: [settings, held] });

    await must("DELETE", SHOP);
    const { conditions } = (await settled(SHOP)).status;
    expect(conditions.filter(({ status }) => status === "True")).toMatchObject([
      { reason: "SomeResourcesRemain", message: expect.stringContaining("configmaps (1)") },
      { reason: "SomeFinalizersRemain", message: expect.stringContaining(HOLD[0]) },
    ]);

    await must("PATCH", `${SHOP}/configmaps/held`, RELEASE);
    expect(await names("/api/v1/namespaces")).not.toContain("shop");
    expect(await names(ROLES)).toContain("view");
  });

  test.each([
    { kubernetesVersion: "1.32", left: [] },
    { kubernetesVersion: "1.34", left: ["settings"] },
  ])("with a Pod still stopping has $left left in $kubernetesVersion", async ({ kubernetesVersion, left }) => {
    const { must, names } = await start({ kubernetesVersion, resources: [settings] });
    await must("POST", `${SHOP}/pods`, { metadata: { name: "web" }, spec: { ...pod().spec, nodeName: "n" } });

    await must("DELETE", SHOP);

    expect(await names(`${SHOP}/configmaps`)).toEqual(left);
  });

  test("gets a default ServiceAccount, and gets it back", async () => {
    const { must, names } = await start();
    await must("POST", "/api/v1/namespaces", { metadata: { name: "shop" } });
    expect(await names(`${SHOP}/serviceaccounts`)).toEqual(["default"]);

    await must("DELETE", `${SHOP}/serviceaccounts/default`);
    expect(await names(`${SHOP}/serviceaccounts`)).toEqual(["default"]);
  });

  test("stays, and has no account, with the controllers off", async () => {
    const { must, names } = await start({ controllers: false, resources: [settings] });

    await must("DELETE", SHOP);

    expect(await names(`${SHOP}/configmaps`)).toEqual(["settings"]);
    expect(await names("/api/v1/serviceaccounts")).toEqual([]);
  });
});

test("a role's rules reach the roles that aggregate it, and leave with it", async () => {
  const { must, settled } = await start();
  const rule = { apiGroups: ["example.com"], resources: ["herds"], verbs: ["get"] };
  const labels = { "rbac.authorization.k8s.io/aggregate-to-view": "true" };

  await must("POST", ROLES, { metadata: { name: "herds", labels }, rules: [rule] });
  expect((await settled(`${ROLES}/admin`)).rules).toContainEqual(rule);

  await must("DELETE", `${ROLES}/herds`);
  expect((await settled(`${ROLES}/admin`)).rules).not.toContainEqual(rule);
});

describe("volume protection", () => {
  const CLAIMS = `${CORE}/persistentvolumeclaims`;
  const VOLUMES = "/api/v1/persistentvolumes";
  const [accessModes, size] = [["ReadWriteOnce"], { storage: "1Gi" }];

  test.each([
    { nodeName: "n", left: ["data"] },
    { nodeName: undefined, left: [] },
  ])("leaves $left for a Pod on the node $nodeName", async ({ nodeName, left }) => {
    const { must, names } = await start();
    await must("POST", CLAIMS, { metadata: { name: "data" }, spec: { accessModes, resources: { requests: size } } });
    const volumes = [{ name: "data", persistentVolumeClaim: { claimName: "data" } }];
    await must("POST", `${CORE}/pods`, { metadata: { name: "web" }, spec: { ...pod().spec, nodeName, volumes } });

    await must("DELETE", `${CLAIMS}/data`);
    expect(await names(CLAIMS)).toEqual(left);

    await must("DELETE", `${CORE}/pods/web?gracePeriodSeconds=0`);
    expect(await names(CLAIMS)).toEqual([]);
  });

  test("holds a volume while it is bound", async () => {
    const { must, names } = await start();
    const spec = { accessModes, capacity: size, hostPath: { path: "/data" } };
    await must("POST", VOLUMES, { metadata: { name: "disk" }, spec });
    await must("PATCH", `${VOLUMES}/disk/status`, { status: { phase: "Bound" } });

    await must("DELETE", `${VOLUMES}/disk`);
    expect(await names(VOLUMES)).toEqual(["disk"]);

    await must("PATCH", `${VOLUMES}/disk/status`, { status: { phase: "Released" } });
    expect(await names(VOLUMES)).toEqual([]);
  });
});

test("the switch must be a boolean", async () => {
  await expect(createApiServer({ controllers: "no" } as any)).rejects.toThrow("controllers: expected");
});

test("a quota counts what is there, and gets back what is deleted", async () => {
  const { call, make, must, settled } = await start();
  const QUOTAS = `${CORE}/resourcequotas`;
  await make("first");
  await must("POST", QUOTAS, { metadata: { name: "few" }, spec: { hard: { configmaps: "1" } } });
  expect((await settled(`${QUOTAS}/few`)).status.used).toEqual({ configmaps: "1" });
  expect((await call("POST", MAPS, { metadata: { name: "second" } })).code).toBe(403);

  await must("DELETE", `${MAPS}/first`);

  expect((await settled(`${QUOTAS}/few`)).status.used).toEqual({ configmaps: "0" });
});
