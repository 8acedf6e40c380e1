import { describe, expect, test } from "vitest";
import { createAdmission, createApp } from "../../src/index.ts";
import { fakeCluster, reviewOf } from "../../src/testing/index.ts";
import { appWith, post } from "../support/app.ts";
import { configMap, pod, validatingPolicy } from "../support/objects.ts";
import { until } from "../support/processes.ts";

const review = reviewOf(configMap());
const bearer = (token) => ({ authorization: `Bearer ${token}` });
const open = (clusters, more = {}) => createApp({ clusters, allowAnonymous: true, ...more });
const validate = (app, name) => post(app, `/clusters/${name}/validate`, review);

describe("callers", () => {
  const app = createApp({
    clusters: {
      a: {
        callers: {
          tokens: ["old-0123456789abcdef", "new-0123456789abcdef"],
          clientNames: ["a-server"],
          secretPaths: ["s3cret-0123456789abcdef"],
        },
      },
      b: { callers: { tokens: () => ["other-0123456789abcdef", "short"] } },
    },
  });

  test.each([
    ["a", bearer("old-0123456789abcdef"), undefined, 200],
    ["a", bearer("new-0123456789abcdef"), undefined, 200],
    ["a", {}, { clientName: "a-server" }, 200],
    ["a/s3cret-0123456789abcdef", {}, undefined, 200],
    ["b", bearer("other-0123456789abcdef"), undefined, 200],
    ["a", {}, undefined, 401],
    ["b", bearer("short"), undefined, 401],
    ["a", bearer("other-0123456789abcdef"), undefined, 401],
    ["a", bearer("newnew-0123456789abcdef"), undefined, 401],
    ["a", bearer("s3cret-0123456789abcdef"), undefined, 401],
    ["b", {}, { clientName: "a-server" }, 401],
    ["b/s3cret-0123456789abcdef", {}, undefined, 401],
    ["constructor", bearer("old-0123456789abcdef"), undefined, 401],
  ])("%s with %j %j", async (path, headers, env, code) => {
    expect((await post(app, `/clusters/${path}/validate`, review, headers, env)).code).toBe(code);
  });

  test("an unknown cluster and a wrong token look the same", async () => {
    const [wrong, unknown] = await Promise.all(
      ["a", "z"].map((name) => post(app, `/clusters/${name}/mutate`, "{", bearer("x"))),
    );
    expect([unknown.code, unknown.raw, [...unknown.headers]]).toEqual([401, wrong.raw, [...wrong.headers]]);
    expect((await app.request("/metrics")).status).toBe(404);
  });

  test("a lone cluster can ask for a token too", async () => {
    const lone = await appWith({}, { callers: { tokens: ["t-0123456789abcdef"] } });
    expect((await post(lone, "/validate", review)).code).toBe(401);
    expect((await post(lone, "/validate", review, bearer("t-0123456789abcdef"))).code).toBe(200);
  });

  test.each([
    [{ a: {} }, "has no credentials"],
    [{ a: { callers: { tokens: [] } } }, "has no credentials"],
    [{ a: { callers: { tokens: [undefined] } } }, "clusters.a.callers.tokens"],
    [{ a: { callers: { tokens: "one" } } }, "clusters.a.callers.tokens"],
    [{ a: { callers: { tokens: ["fifteen-letters"] } } }, "tokens[0]: a credential needs at least 16 characters"],
    [{ a: { callers: { secretPaths: ["short"] } } }, "at least 16 characters"],
    [{ "a/b": { callers: { tokens: ["t-0123456789abcdef"] } } }, "goes into a URL"],
  ])("refuses to start with %j", (clusters, fault) => expect(() => createApp({ clusters })).toThrow(fault));

  test("/admit is offered only behind credentials, unless it is turned on", async () => {
    const admit = (target, headers = {}) => post(target, "/clusters/a/admit", { object: pod() }, headers);
    expect((await admit(app, bearer("old-0123456789abcdef"))).code).toBe(200);
    expect((await admit(open({ a: {} }))).code).toBe(404);
    expect((await admit(open({ a: {} }, { admit: true }))).code).toBe(200);
  });
});

describe("many clusters", () => {
  test("each has its own params, reader and modes over one set of policies", async () => {
    const resources = validatingPolicy(
      "owner",
      {
        paramKind: { apiVersion: "v1", kind: "ConfigMap" },
        validations: [{ expression: "false", messageExpression: "params.data.who" }],
      },
      { paramRef: { name: "settings", parameterNotFoundAction: "Deny" } },
    );
    const clusters = {
      a: { resources: [configMap({ who: "from a" })] },
      b: { cluster: () => fakeCluster([configMap({ who: "from b" })]) },
      c: {},
      d: { modes: { owner: "audit" } },
    };
    const app = open(clusters, { defaults: { resources } });
    const said = await Promise.all(
      Object.keys(clusters).map(async (name) => (await validate(app, name)).response.status?.message),
    );
    expect(said).toEqual([
      expect.stringMatching(/from a$/),
      expect.stringMatching(/from b$/),
      expect.stringMatching(/no params/),
      undefined,
    ]);
  });

  test("a cluster's plugin replaces the shared one of that name, and it has its own version", async () => {
    const say = (text) => ({
      name: "say",
      validate: ({ warn, kubernetesVersion }) => warn(`${text} ${kubernetesVersion}`),
    });
    const app = open(
      { a: {}, b: { plugins: [say("own")], kubernetesVersion: "1.31" } },
      { defaults: { plugins: [say("shared")] } },
    );
    expect((await validate(app, "a")).response.warnings).toEqual(["shared 1.37"]);
    expect((await validate(app, "b")).response.warnings).toEqual(["own 1.31"]);
  });

  test("each has the shared options that it does not set itself", async () => {
    const plugins = [{ name: "hosts", validate: ({ allowedHosts, deny }) => deny(allowedHosts.join()) }];
    const clusters = { a: { allowedHosts: undefined }, b: { allowedHosts: ["own.example"] } };
    const app = open(clusters, { defaults: { plugins, allowedHosts: ["shared.example"] } });
    expect(JSON.stringify(await validate(app, "a"))).toContain("hosts: shared.example");
    expect(JSON.stringify(await validate(app, "b"))).toContain("hosts: own.example");
  });

  test("one that is broken or never loads affects no other", async () => {
    const events = [];
    const clusters = {
      broken: { kubernetesVersion: "0.1" },
      stuck: { cluster: () => new Promise(() => {}) },
      good: {},
    };
    const app = open(clusters, { defaults: { observe: (event) => events.push(event) } });
    expect((await validate(app, "broken")).code).toBe(503);
    expect((await post(app, "/clusters/stuck/validate?timeout=10ms", review)).code).toBe(503);
    expect((await validate(app, "good")).code).toBe(200);
    expect(events[0]).toMatchObject({ type: "notice", cluster: "broken", message: expect.stringContaining("0.1") });
  });

  test("a slow one cannot take all the room", async () => {
    const held = [];
    const plugins = [{ name: "hold", validate: () => new Promise((release) => held.push(release)) }];
    const app = open({ slow: { plugins }, quick: {} }, { limits: { maxRequestsInFlight: 4 } });
    const calls = Array.from({ length: 4 }, () => validate(app, "slow"));
    await until("the slow calls", () => held.length === 2);
    expect((await validate(app, "quick")).code).toBe(200);
    for (const release of held) release();
    expect((await Promise.all(calls)).map(({ code }) => code)).toEqual([200, 200, 429, 429]);
  });

  test("they load on first use, and the one called least lately is closed to make room", async () => {
    const log = [];
    const logged = (name) => ({
      cluster: () => log.push(`+${name}`) && { ...fakeCluster(), close: () => log.push(`-${name}`) },
    });
    const app = open({ a: logged("a"), b: logged("b"), c: logged("c") }, { maxLoadedClusters: 2 });
    for (const name of ["a", "b", "a", "c", "b"]) await validate(app, name);
    expect(log.join(" ")).toBe("+a +b +c -b +b -a");
  });
});

test.each([
  ["a misspelt key", (admission) => createApp(admission, { caller: { tokens: ["x"] } }), 'did you mean "callers"'],
  ["options in the wrong place", () => createApp({ clusters: {} }, { admit: false }), "beside `clusters`"],
  ["callers for all clusters", () => createApp({ clusters: {}, callers: {} }), "callers: unknown key"],
  ["a shared reader", () => createApp({ clusters: {}, defaults: { cluster: {} } }), "defaults.cluster: unknown key"],
  ["a cluster's misspelt key", () => createApp({ clusters: { a: { plugin: [] } } }), 'did you mean "plugins"'],
  ["an admission as a cluster", (admission) => createApp({ clusters: { a: admission } }), "not its result"],
  ["a reader made already", () => createApp({ clusters: { a: { cluster: {} } } }), "give a function"],
])("createApp refuses %s", async (_, create, message) => {
  const admission = await createAdmission();
  expect(() => create(admission)).toThrow(message);
});
