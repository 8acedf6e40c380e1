import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { APPLY, APPS, CORE, deployment, startCluster } from "../support/cluster.ts";
import { configMap, pod } from "../support/objects.ts";

const MAPS = `${CORE}/configmaps`;
const ONE = `${MAPS}/settings`;

describe("a refused request gets a Status, and changes nothing", () => {
  const deep = `{"data":${"[".repeat(2000)}${"]".repeat(2000)}}`;
  test.each([
    ["a name that is taken", "POST", MAPS, configMap(), 409, "AlreadyExists"],
    ["a missing namespace", "POST", "/api/v1/namespaces/none/configmaps", configMap(), 404, "NotFound"],
    ["another namespace in the body", "POST", MAPS, configMap({}, { namespace: "kube-system" }), 400, "BadRequest"],
    ["another kind in the body", "POST", MAPS, pod(), 400, "BadRequest"],
    ["a bad name", "POST", MAPS, configMap({}, { name: "No_Name" }), 422, "Invalid"],
    ["broken JSON", "POST", MAPS, '{"metadata":', 400, "BadRequest"],
    ["JSON that nests too deep", "POST", MAPS, deep, 400, "BadRequest"],
    ["a body over 3 MiB", "POST", MAPS, " ".repeat(3 * 1024 * 1024 + 1), 413, "RequestEntityTooLarge"],
    [
      "an unknown field, if strict",
      "PUT",
      `${ONE}?fieldValidation=Strict`,
      { ...configMap(), dtaa: {} },
      400,
      "BadRequest",
    ],
    [
      "a repeated field, if strict",
      "PUT",
      `${ONE}?fieldValidation=Strict`,
      '{"metadata":{"name":"settings"},"data":{},"data":{}}',
      400,
      "BadRequest",
    ],
    ["an older version", "PUT", ONE, configMap({}, { resourceVersion: "1" }), 409, "Conflict"],
    ["another uid", "PUT", ONE, configMap({}, { uid: "other" }), 409, "Conflict"],
    ["another name", "PUT", ONE, configMap({}, { name: "other" }), 400, "BadRequest"],
    ["a missing object", "PUT", `${MAPS}/none`, configMap({}, { name: "none" }), 404, "NotFound"],
    ["a patch that makes a wrong type", "PATCH", ONE, { data: { a: 1 } }, 422, "Invalid"],
    ["a forced merge", "PATCH", `${ONE}?force=true`, {}, 422, "Invalid"],
    ["a failed precondition", "DELETE", ONE, { preconditions: { resourceVersion: "1" } }, 409, "Conflict"],
    ["an unknown policy", "DELETE", `${ONE}?propagationPolicy=Never`, undefined, 422, "Invalid"],
    ["a verb that the path lacks", "POST", ONE, configMap(), 405, "MethodNotAllowed"],
    ["a subresource that the kind lacks", "GET", `${ONE}/status`, undefined, 404, "NotFound"],
    ["a name that no object can have", "GET", `${MAPS}/a%25b`, undefined, 400, "BadRequest"],
    ["a malformed escape", "GET", `${MAPS}/%zz`, undefined, 400, "BadRequest"],
  ])("%s", async (_, method, path, body, code, reason) => {
    const { call, must } = await startCluster({ resources: [configMap({ a: "1" })] });
    const before = await must("GET", MAPS);

    expect(await call(method, path, body)).toMatchObject({ code, body: { kind: "Status", code, reason } });
    expect(await must("GET", MAPS)).toEqual(before);
  });
});

test("a write that changes nothing keeps its version", async () => {
  let seconds = 0;
  const { must } = await startCluster({ now: () => new Date(1e12 + 1000 * seconds++) });
  const path = `${APPS}/deployments/web`;
  const applied = await must("PATCH", `${path}?fieldManager=git`, deployment(), APPLY);

  expect(await must("PUT", path, applied)).toEqual(applied);
  expect(await must("PATCH", path, { spec: { replicas: 1 } })).toEqual(applied);
  expect(await must("PATCH", `${path}?fieldManager=git`, deployment(), APPLY)).toEqual(applied);
});

test("a dry run answers in full, and stores nothing", async () => {
  const { call } = await startCluster();

  expect(await call("POST", `${CORE}/pods?dryRun=All`, pod())).toMatchObject({
    code: 201,
    body: { status: { phase: "Pending" } },
  });
  expect((await call("GET", `${CORE}/pods/web`)).code).toBe(404);
});

test("a generated name that is taken is drawn again", async () => {
  let isStuck = true;
  const seen = [];
  const plugins = [{ name: "unstick", validate: ({ object }) => void (isStuck = seen.push(object.metadata.name) < 2) }];
  const { must } = await startCluster({ plugins, random: () => (isStuck ? 0 : 0.5) });
  const create = () => must("POST", MAPS, { metadata: { generateName: "job-" } });

  const names = [(await create()).metadata.name, (await create()).metadata.name];

  expect(seen).toEqual([names[0], names[0], names[1]]);
});

test("concurrent patches lose no update while a hook waits, and take few attempts", async () => {
  let attempts = 0;
  const plugins = [{ name: "slow", validate: () => sleep(attempts++ % 2) }];
  const { must } = await startCluster({ plugins, resources: [configMap()] });

  await Promise.all(Array.from({ length: 50 }, (_, index) => must("PATCH", ONE, { data: { [`k${index}`]: "" } })));

  expect(Object.keys((await must("GET", ONE)).data)).toHaveLength(50);
  expect(attempts).toBeLessThanOrEqual(150);
});

test("of concurrent updates of one version, one wins", async () => {
  const { call, must } = await startCluster({
    plugins: [{ name: "slow", validate: () => sleep(1) }],
    resources: [configMap()],
  });
  const read = await must("GET", ONE);

  const answers = await Promise.all(["a", "b", "c"].map((value) => call("PUT", ONE, { ...read, data: { value } })));

  expect(answers.map(({ code }) => code).sort()).toEqual([200, 409, 409]);
});

test("an apply conflicts with another manager, unless it is forced", async () => {
  const { call, must } = await startCluster();
  await must("PATCH", `${ONE}?fieldManager=one`, configMap({ a: "1" }), APPLY);
  const yaml = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}\ndata: {a: '2'}";

  const refused = await call("PATCH", `${ONE}?fieldManager=two`, yaml, APPLY);
  const forced = await must("PATCH", `${ONE}?fieldManager=two&force=true`, yaml, APPLY);

  expect(refused).toMatchObject({ code: 409, body: { details: { causes: [{ field: ".data.a" }] } } });
  expect(forced).toMatchObject({ data: { a: "2" }, metadata: { managedFields: [{ manager: "two" }] } });
});

test("a warning is a header, whatever characters it has", async () => {
  const { call } = await startCluster({
    plugins: [{ name: "advice", validate: ({ warn }) => warn('say "ü"\r\nx: y') }],
  });

  const { headers } = await call("POST", MAPS, configMap());

  expect(Buffer.from(headers.get("warning"), "latin1").toString()).toMatch(/^299 - ".*say \\"ü\\" +x: y"$/);
});

test("an integer keeps all of its 64 bits", async () => {
  const { must } = await startCluster();
  await must("POST", `${CORE}/pods`, pod({ terminationGracePeriodSeconds: 9007199254740993n }));

  expect((await must("GET", `${CORE}/pods`)).items[0].spec.terminationGracePeriodSeconds).toBe(9007199254740993n);
});

test("patches cannot grow an object without bound", async () => {
  const { call } = await startCluster({ resources: [deployment()] });
  const grow = (name) =>
    call(
      "PATCH",
      `${APPS}/deployments/web`,
      { spec: { template: { spec: { containers: [{ name, image: "i", args: ["x".repeat(2e6)] }] } } } },
      { "content-type": "application/strategic-merge-patch+json" },
    );

  expect([(await grow("a")).code, (await grow("b")).code]).toEqual([200, 500]);
});

describe("deletion", () => {
  test("waits for finalizers, and ends when the last one goes", async () => {
    const { call, must } = await startCluster({ resources: [configMap({}, { finalizers: ["example.com/keep"] })] });

    expect((await must("DELETE", ONE)).metadata).toMatchObject({
      deletionTimestamp: expect.any(String),
      deletionGracePeriodSeconds: 0,
    });
    await must("PATCH", ONE, { metadata: { finalizers: null } });
    expect((await call("GET", ONE)).code).toBe(404);
  });

  test("gives a Pod on a node a grace period, which can only shrink", async () => {
    const { call, must } = await startCluster({
      resources: [pod({ nodeName: "a" })],
      now: () => new Date("2025-01-01"),
    });
    const graceAfter = async (query) => (await must("DELETE", `${CORE}/pods/web?${query}`)).metadata.deletionTimestamp;

    expect(await graceAfter("")).toBe("2025-01-01T00:00:30Z");
    expect(await graceAfter("gracePeriodSeconds=60")).toBe("2025-01-01T00:00:30Z");
    expect(await graceAfter("gracePeriodSeconds=5")).toBe("2025-01-01T00:00:05Z");
    await graceAfter("gracePeriodSeconds=0");
    expect((await call("GET", `${CORE}/pods/web`)).code).toBe(404);
  });

  test("of a collection takes what the selector matches", async () => {
    const resources = ["a", "b"].map((name) => configMap({}, { name, labels: { name } }));
    const { must } = await startCluster({ resources });

    await must("DELETE", `${MAPS}?labelSelector=name=a`);

    expect((await must("GET", `${MAPS}?labelSelector=name`)).items).toMatchObject([{ metadata: { name: "b" } }]);
  });
});
