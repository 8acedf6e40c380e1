import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { eventLog } from "../../src/config/log.ts";
import { createAdmission } from "../../src/index.ts";
import { requestFor } from "../../src/judge/judgement.ts";
import { matchesGlob } from "../../src/kube/glob.ts";
import { deterministic } from "../../src/testing/index.ts";
import { configMap, namespace } from "../support/objects.ts";

const refuse = ({ deny }) => deny("never", { field: "data" });
const plugins = [{ name: "no-data", mutate: refuse }];
const resources = [namespace("sandbox-1", { tier: "lab" })];
const userInfo = { username: "system:serviceaccount:ci:deployer", groups: ["system:authenticated", "team:data"] };
const generated = configMap({}, { name: undefined, generateName: "job-", namespace: "sandbox-1" });
const node = { apiVersion: "v1", kind: "Node", metadata: { name: "a" } };

test.each([
  [{ namespaces: ["sandbox-*"] }, generated, true],
  [{ namespaces: ["sandbox-??"] }, generated, false],
  [{ namespaces: ["*"] }, node, false],
  [{ users: ["system:serviceaccount:ci:*"] }, generated, true],
  [{ groups: ["team:*"] }, generated, true],
  [{ groups: ["system:masters"] }, generated, false],
  [{ kinds: ["v1/ConfigMap"] }, generated, true],
  [{ kinds: ["v1/Secret"] }, generated, false],
  [{ names: ["job-*"] }, generated, true],
  [{ names: ["job-"] }, generated, false],
  [{ names: ["job-*"], plugins: ["no-*"] }, generated, true],
  [{ namespaceSelector: { matchLabels: { tier: "lab" } } }, generated, true],
  [{ namespaceSelector: { matchLabels: { tier: "prod" } } }, generated, false],
  [{ namespaceSelector: { matchExpressions: [{ key: "tier", operator: "DoesNotExist" }] } }, node, false],
  [{ namespaceSelector: { matchLabels: { tier: "lab" } } }, namespace("mine", { tier: "lab" }), false],
])("an exemption with %j, %#", async (conditions, object, allowed) => {
  const { admit } = await createAdmission({ plugins, resources, exemptions: [{ reason: "r", ...conditions }] });
  expect((await admit({ object, userInfo })).allowed).toBe(allowed);
});

test("a glob among an exemption's plugins lifts no in-tree plugin", async () => {
  const exemptions = [{ reason: "r", plugins: ["*"], names: ["default"] }];
  const { admit } = await createAdmission({ exemptions });
  expect((await admit({ operation: "DELETE", oldObject: namespace("default") })).allowed).toBe(false);
});

test("an exemption that runs out is remarked on, once in the log and each time in the answer", async () => {
  let now = new Date("2030-01-30");
  const notices = [];
  const { admit } = await createAdmission({
    plugins,
    now: () => now,
    exemptions: [{ reason: "migrating", names: ["settings"], expires: "2030-01-31" }],
    observe: (event) => event.type === "notice" && notices.push(event.message),
  });
  expect((await admit({ object: configMap() })).allowed).toBe(true);
  now = new Date("2030-01-31");
  await admit({ object: configMap() });
  const expired = 'the exemption "migrating" expired on 2030-01-31';
  expect(await admit({ object: configMap() })).toMatchObject({
    allowed: false,
    auditAnnotations: { "no-data/exemption-expired": expired },
  });
  expect(notices).toEqual([expect.stringContaining(expired)]);
});

test("so is one that had run out before it was loaded", async () => {
  const events = [];
  const exemptions = [{ reason: "migrating", names: ["settings"], expires: "2020-01-01" }];
  await createAdmission({ ...deterministic(), exemptions, observe: (event) => events.push(event) });
  expect(events).toEqual([{ type: "notice", message: expect.stringContaining("expired on 2020-01-01") }]);
});

test.each([
  ["prod-eu", { allowed: false }],
  ["prod-canary", { allowed: false }],
  ["lab-canary", { allowed: true, warnings: ["no-data would deny this: data: never"] }],
  ["lab", { allowed: true, warnings: [], auditAnnotations: { "no-data/audit": "would deny this: data: never" } }],
])("a mode that differs by namespace, in %s", async (name, want) => {
  const modes = { "no-data": { default: "audit", warn: ["*-canary"], enforce: ["prod-*"] } } as const;
  const { admit } = await createAdmission({ plugins, modes });
  expect(await admit({ object: configMap(), namespace: name })).toMatchObject(want);
});

test("an update replaces modes and exemptions only when it is given some", async () => {
  const { admit, update } = await createAdmission({ plugins, modes: { "no-data": "audit" } });
  const isAllowed = async () => (await admit({ object: configMap() })).allowed;
  await update([]);
  expect(await isAllowed()).toBe(true);
  await expect(update([], { modes: { "no-data": "off" as any } })).rejects.toThrow("modes.no-data");
  expect(await isAllowed()).toBe(true);
  await update([], {});
  expect(await isAllowed()).toBe(false);
});

test.each(["warn", "audit"])("in %s mode the log says what was violated", async (mode) => {
  const lines = [];
  const observe = eventLog((_level, _message, fields) => lines.push(fields), {});
  await (await createAdmission({ plugins, modes: { "no-data": mode as any }, observe })).admit({ object: configMap() });
  expect(lines).toMatchObject([{ by: "no-data", violations: ["data: never"] }]);
});

test("a glob matches what its regular expression does", () => {
  const textOf = (...characters) => fc.string({ unit: fc.constantFrom(...characters), maxLength: 8 });
  const agrees = (pattern, text) =>
    matchesGlob(pattern, text) === new RegExp(`^${pattern.replaceAll("?", ".").replaceAll("*", ".*")}$`).test(text);
  fc.assert(fc.property(textOf("a", "b", "*", "?"), textOf("a", "b", "*"), agrees), { seed: 1, numRuns: 3000 });
});

test("an exemption for a kind that does not exist is remarked on", async () => {
  const events = [];
  const exemptions = [{ reason: "migrating", kinds: ["v1/Deployment"] }];
  await createAdmission({ exemptions, observe: (event) => events.push(event) });
  expect(events).toEqual([{ type: "notice", message: expect.stringMatching(/"migrating".*apps\/v1\/Deployment/) }]);
});

test("an exemption that was decided on an assumed Namespace says so", async () => {
  const exemptions = [{ reason: "r", namespaceSelector: { matchLabels: { tier: "lab" } } }];
  const { admit } = await createAdmission({ plugins, exemptions });
  const { findings } = await admit({ object: configMap() }, { trace: true });
  expect(findings).toContainEqual(expect.objectContaining({ reason: "AssumedNamespace" }));
});

describe("what never answers leaves time for the rules that are enforced", () => {
  const never = () => new Promise<never>(() => {});
  const names = Array.from({ length: 12 }, (_, index) => `rule-${index}`);
  const subjects = { object: configMap(), oldObject: undefined };
  const request = requestFor({ ...subjects, namespace: "default", userInfo: {} }, "configmaps");
  const judge = async (options) => {
    const admission = await createAdmission(options);
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] });
    onTestFinished(() => void vi.useRealTimers());
    let result;
    admission.review("validate", { ...subjects, request }).then((given) => (result = given));
    await vi.advanceTimersByTimeAsync(10_000);
    return result;
  };

  test("the Namespace of an exemption", async () => {
    const result = await judge({
      plugins: names.map((name) => ({ name, validate() {} })),
      cluster: { get: never, list: never },
      exemptions: [{ reason: "r", namespaceSelector: { matchLabels: { tier: "lab" } } }],
    });
    expect(result).toMatchObject({ allowed: true });
  });

  test("a dozen rules in audit mode", async () => {
    const enforced = { name: "enforced", validate: () => new Promise((resolve) => setTimeout(resolve, 200)) };
    const result = await judge({
      plugins: [...names.map((name) => ({ name, validate: never })), enforced],
      modes: Object.fromEntries(names.map((name) => [name, "audit"])),
    });
    expect(result).toMatchObject({ allowed: true });
  });
});

test("the log cuts an error that quotes a large object", async () => {
  const lines = [];
  const observe = eventLog((_level, _message, fields) => lines.push(fields), {});
  const quoting = { name: "p", validate: ({ object }) => Promise.reject(new Error(object.data.k)) };
  await (await createAdmission({ plugins: [quoting], observe })).admit({ object: configMap({ k: "a".repeat(1e5) }) });
  expect(JSON.stringify(lines).length).toBeLessThan(5000);
});
