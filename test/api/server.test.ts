import { describe, expect, test } from "vitest";
import { createApiServer } from "../../src/api/index.ts";
import { deterministic } from "../../src/testing/index.ts";
import { readDocuments } from "../differential/documents.ts";
import { APPS, CORE, deployment, startCluster, TABLE } from "../support/cluster.ts";
import { configMap, pod, validatingPolicy } from "../support/objects.ts";

const URL = "https://cluster.example/api/v1/pods";

test.each([
  { name: "needs no credentials in process", token: undefined, connection: undefined, code: 200 },
  { name: "needs them on a socket", token: undefined, connection: {}, code: 401 },
  { name: "takes the token on a socket", token: "own", connection: {}, code: 200 },
  { name: "is refused with a wrong token, even in process", token: "wrong", connection: undefined, code: 401 },
])("a request $name", async ({ token, connection, code }) => {
  const { api } = await startCluster();
  const headers = token && { authorization: `Bearer ${token === "own" ? api.token : token}` };

  expect((await api.fetch(new Request(URL, { headers }), connection)).status).toBe(code);
});

test.each(["/readyz", "/version", "/apis"])("%s with no token, on a socket, is refused", async (path) => {
  const { api } = await startCluster();

  expect((await api.fetch(new Request(`https://cluster.example${path}`), {})).status).toBe(401);
});

test("a closed server answers 503", async () => {
  const { api } = await startCluster();
  await api.close();

  expect((await api.fetch(URL)).status).toBe(503);
});

test("a fixed clock and seed give the same objects, and clusters share none", async () => {
  const create = async () => (await startCluster(deterministic())).must("POST", `${CORE}/pods`, pod());

  expect(await create()).toEqual(await create());
});

describe("resources", () => {
  test("are stored with their status and in their namespace, and no policy sees them", async () => {
    const policy = validatingPolicy("never", { validations: [{ expression: "false" }] });
    const resources = [...policy, configMap({}, { namespace: "shop" }), { ...pod(), status: { phase: "Running" } }];
    const { call, must } = await startCluster({ resources });

    expect((await must("GET", `${CORE}/pods/web`)).status).toMatchObject({ phase: "Running", qosClass: "BestEffort" });
    expect((await call("PUT", "/api/v1/namespaces/shop/configmaps/settings", configMap())).code).toBe(422);
    expect(Object.isFrozen(resources.at(-1).spec)).toBe(false);
  });

  test("that no cluster could hold are refused by name and field", async () => {
    const resources = [deployment({ replicas: -1 })];

    await expect(createApiServer({ resources })).rejects.toThrow('Deployment "web": spec.replicas: Invalid value');
  });
});

describe("discovery", () => {
  test("has the same resources in both forms", async () => {
    const { must } = await startCluster();
    const accept = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList,application/json";
    const older = [];
    for (const { groupVersion } of (await must("GET", "/apis")).groups.flatMap(({ versions }) => versions)) {
      for (const { name } of (await must("GET", `/apis/${groupVersion}`)).resources)
        older.push(`${groupVersion}/${name}`);
    }

    const newer = (await must("GET", "/apis", undefined, { accept })).items.flatMap(({ metadata, versions }) =>
      versions.flatMap(({ version, resources }) =>
        resources.flatMap(({ resource, subresources = [] }) =>
          ["", ...subresources.map(({ subresource }) => `/${subresource}`)].map(
            (last) => `${metadata.name}/${version}/${resource}${last}`,
          ),
        ),
      ),
    );

    expect(newer).toEqual(older);
    expect(newer).toContain("apps/v1/deployments/scale");
  });

  test("lists mutating policies in the version that the release has", async () => {
    const { versions } = await (await startCluster()).must("GET", "/apis/admissionregistration.k8s.io");

    expect(versions.map(({ version }) => version)).toEqual(["v1", "v1beta1"]);
  });

  test("and the routes follow runtimeConfig", async () => {
    const { call } = await startCluster({ runtimeConfig: { "apps/v1": false } });

    for (const path of ["/apis/apps", "/openapi/v3/apis/apps/v1", `${APPS}/deployments`])
      expect((await call("GET", path)).code).toBe(404);
  });
});

describe("Tables", () => {
  test.each(["1.34", "1.37"])("have a cell in each column for every kind of %s", async (kubernetesVersion) => {
    const { call, must } = await startCluster({ kubernetesVersion });
    let printed = 0;
    for (const object of readDocuments("seeds").filter(({ kind }) => !/Admission|Webhook/.test(kind))) {
      const root = object.apiVersion === "v1" ? "/api/v1" : `/apis/${object.apiVersion}`;
      const resource = (await call("GET", root)).body.resources?.find(({ kind }) => kind === object.kind);
      const path = `${root}${resource?.namespaced ? "/namespaces/default" : ""}/${resource?.name}?dryRun=All`;
      if (!resource?.verbs.includes("list") || (await call("POST", path, object)).code !== 201) continue;
      const { columnDefinitions, rows } = await must("POST", path, object, TABLE);

      expect(
        rows[0].cells.filter((cell) => cell !== null && !/undefined|NaN/.test(cell)),
        object.kind,
      ).toHaveLength(columnDefinitions.length);
      printed++;
    }
    expect(printed).toBeGreaterThan(60);
  });

  const main = (more) => ({
    containerStatuses: [{ name: "web", image: "", imageID: "", ready: false, restartCount: 0, ...more }],
  });
  test.each([
    [{}, ["0/1", "Pending", "0"]],
    [{ phase: "Running", ...main({ ready: true, state: { running: {} } }) }, ["1/1", "Running", "0"]],
    [
      main({
        restartCount: 3,
        state: { waiting: { reason: "CrashLoopBackOff" } },
        lastState: { terminated: { finishedAt: "2025-01-01T00:00:00Z" } },
      }),
      ["0/1", "CrashLoopBackOff", "3 (90s ago)"],
    ],
    [main({ state: { terminated: { exitCode: 2 } } }), ["0/1", "ExitCode:2", "0"]],
    [{ initContainerStatuses: [{ name: "first", restartCount: 1, state: { running: {} } }] }, ["0/1", "Init:0/1", "1"]],
  ])("sum up a Pod with the status %j", async (status, want) => {
    const resources = [{ ...pod({ initContainers: [{ name: "first", image: "i" }] }), status }];
    const { must } = await startCluster({ resources, now: () => new Date("2025-01-01T00:01:30Z") });

    expect((await must("GET", `${CORE}/pods`, undefined, TABLE)).rows[0].cells.slice(1, 4)).toEqual(want);
  });
});

test.each([
  ["application/yaml", 200, expect.stringContaining("kind: NamespaceList")],
  ["application/vnd.kubernetes.protobuf, application/json", 200, expect.objectContaining({ kind: "NamespaceList" })],
  [
    "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1",
    200,
    expect.objectContaining({ kind: "PartialObjectMetadataList" }),
  ],
  ["application/vnd.kubernetes.protobuf", 406, expect.objectContaining({ reason: "NotAcceptable" })],
])("a client that accepts %s gets %i", async (accept, code, body) => {
  const { call } = await startCluster();

  expect(await call("GET", "/api/v1/namespaces", undefined, { accept })).toMatchObject({ code, body });
});
