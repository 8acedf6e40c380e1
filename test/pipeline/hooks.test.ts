import { describe, expect, test } from "vitest";
import { createAdmission, createApp } from "../../src/index.ts";
import { admitThrough, fakeCluster } from "../../src/testing/index.ts";
import "../../src/testing/vitest.ts";
import { configMap, pod } from "../support/objects.ts";

const READERS = { "listed resources": () => ({}), "a cluster": () => ({ cluster: fakeCluster() }) };
const nested = async (depth, work) => (depth === 0 ? work() : nested(depth - 1, work));

describe.each(Object.entries(READERS))("a hook that does not await its lookup in %s", (_, reader) => {
  const judge = async (plugins) =>
    (await createAdmission({ plugins, ...reader() })).admit({ object: configMap({ k: "v" }) });

  test.each([0, 3, 8])("does not lose a denial from %i calls deep", async (depth) => {
    const validate = ({ cluster, deny }) => {
      ["a"].forEach(async (name) => {
        if (!(await nested(depth, () => cluster.get("v1/ConfigMap", name)))) deny("unknown");
      });
    };
    expect(await judge([{ name: "hasty", validate }])).toBeDenied({ by: "hasty", message: "lookup was pending" });
  });

  test("is blamed for its late edit", async () => {
    const mutate = ({ object, cluster }) => {
      ["a"].forEach(async (name) => {
        await cluster.get("v1/ConfigMap", name);
        object.data = 1;
      });
    };
    const next = { name: "next", mutate: async ({ object }) => void (object.data.next = "1") };
    expect(await judge([{ name: "hasty", mutate }, next])).toBeDenied({ by: "hasty", code: 500 });
  });
});

test("nor may an authorization check be left pending", async () => {
  const validate = ({ authorize }) => void authorize({ user: "dev" });
  const authorize = async () => ({ allowed: false });
  const admission = await createAdmission({ plugins: [{ name: "hasty", validate }], authorize });
  expect(await admission.admit({ object: configMap() })).toBeDenied({ by: "hasty", message: "pending" });
});

test("an edit after a hook has returned does not reach a webhook's patch", async () => {
  let kept;
  const first = { name: "first", mutate: ({ object }) => void ((kept = object).data.first = "1") };
  const second = { name: "second", mutate: () => void (kept.data.late = "1") };
  const app = createApp(await createAdmission({ plugins: [first, second] }));
  const result: any = await admitThrough(app, { object: configMap({ k: "v" }) });
  expect(result.object.data).toEqual({ k: "v", first: "1" });
});

test("a denial that comes too late for the request is told to the operator", async () => {
  let late;
  const events = [];
  const plugins = [{ name: "hasty", validate: ({ deny }) => void (late = deny) }];
  const admission = await createAdmission({ plugins, observe: (event) => events.push(event) });
  expect(await admission.admit({ object: configMap() })).toBeAdmitted();
  late("too late");
  expect(events.at(-1)).toEqual({ type: "notice", message: expect.stringContaining('"hasty" called deny() after') });
});

test("one plugin's write to the request does not reach the next", async () => {
  const forge = ({ request }) => void request.userInfo.groups.push("system:masters");
  const seen = [];
  const plugins = [
    { name: "first", mutate: forge, validate: forge },
    { name: "second", validate: ({ request }) => void seen.push(...request.userInfo.groups) },
  ];
  await (await createAdmission({ plugins })).admit({ object: configMap(), userInfo: { groups: ["dev"] } });
  expect(seen).toEqual(["dev"]);
});

test("state lasts through both phases of one request, and no longer", async () => {
  const key = {};
  const counts = [];
  const count = ({ state }) => void counts.push(++state(key, () => ({ calls: 0 })).calls);
  const { admit } = await createAdmission({ plugins: [{ name: "counter", mutate: count, validate: count }] });
  await admit({ object: configMap() });
  await admit({ object: configMap() });
  expect(counts).toEqual([1, 2, 1, 2]);
});

test.each([
  { name: "only removes a finalizer", labels: undefined, allowed: true },
  { name: "also changes a label", labels: { team: "a" }, allowed: false },
])("an update to a running Pod that $name", async ({ labels, allowed }) => {
  const created: any = await (await createAdmission()).admit({
    object: pod({}, { finalizers: ["batch.kubernetes.io/job-tracking"] }),
  });
  const oldObject = created.object;
  const object = { ...oldObject, metadata: { ...oldObject.metadata, finalizers: [], labels } };
  const { admit } = await createAdmission({ plugins: [{ name: "no", validate: ({ deny }) => deny("never") }] });
  expect((await admit({ operation: "UPDATE", object, oldObject })).allowed).toBe(allowed);
});

describe("a request that computes for long", () => {
  const busy = (name, ran) => ({
    name,
    validate({ request }) {
      ran.push(`${request.name} ${name}`);
      const until = performance.now() + (request.name === "large" ? 100 : 0);
      while (performance.now() < until);
    },
  });

  test("lets a request that arrives meanwhile through", async () => {
    const ran = [];
    const { admit } = await createAdmission({ plugins: ["a", "b", "c", "d", "e"].map((name) => busy(name, ran)) });
    await admit({ object: configMap() });
    const small = new Promise((resolve) =>
      setTimeout(() => resolve(admit({ object: configMap({}, { name: "small" }) }))),
    );
    await Promise.all([admit({ object: configMap({}, { name: "large" }) }), small]);
    expect(ran.indexOf("small a")).toBeLessThan(ran.indexOf("large e"));
  });

  test("starts no hook after its deadline", async () => {
    const ran = [];
    const { admit } = await createAdmission({ plugins: [busy("a", ran), busy("b", ran)] });
    const result = await admit({ object: configMap({}, { name: "large" }) }, { timeoutMs: 30 });
    expect(result).toBeDenied({ code: 500, message: "the deadline had passed" });
    expect(ran).not.toContain("large b");
  });
});
