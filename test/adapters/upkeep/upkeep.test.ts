import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { startUpkeep } from "../../../adapters/upkeep/upkeep.ts";
import { failure } from "../../../src/kube/status.ts";
import { makeCertificate } from "../../support/certificates.ts";
import { fakeApiServer, reply } from "../../support/fake-api-server.ts";
import { until } from "../../support/processes.ts";

const API_VERSION = "admissionregistration.k8s.io/v1";
const KINDS = ["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"];
const [MUTATING, VALIDATING] = KINDS;
const emptySecret = { apiVersion: "v1", kind: "Secret", metadata: { name: "tls", namespace: "postern" } };
const podRules = [{ resources: ["pods"] }];

function configuration(kind, rules?, caBundle?) {
  const webhooks = [{ name: "hook", clientConfig: { url: "https://postern.test", caBundle }, rules }];
  return { apiVersion: API_VERSION, kind, metadata: { name: "postern" }, webhooks };
}

async function cluster(...objects) {
  const server = await fakeApiServer(...KINDS.map((kind) => configuration(kind)), ...objects);
  server.serve("v1", "Secret", true);
  for (const kind of KINDS) server.serve(API_VERSION, kind, false);
  const secret = () => server.find("Secret", "tls", "postern");
  const webhook = (kind = VALIDATING) => server.find(kind, "postern").webhooks[0];
  const bundle = (kind?) => atob(webhook(kind).clientConfig.caBundle ?? "");
  const writes = () => server.calls.filter(({ method }) => method !== "GET");
  const requestRenewal = () =>
    server.put({ ...secret(), metadata: { ...secret().metadata, annotations: { "postern/renew": "now" } } });
  return Object.assign(server, { secret, webhook, bundle, writes, requestRenewal });
}

async function replica(server, { overlapSeconds = 0.1, ...options } = {}) {
  const state = { serving: undefined, log: [] };
  const onChange = (serving) => (state.serving = serving);
  const upkeep = await startUpkeep({
    connection: server,
    name: "postern",
    isServing: () => true,
    certificate: { namespace: "postern", secret: "tls", hosts: ["postern.test"], overlapSeconds, onChange },
    log: (level, message) => state.log.push(`${level}: ${message}`),
    ...options,
  });
  onTestFinished(upkeep.close);
  return Object.assign(state, upkeep);
}

test.each([
  { name: "no Secret", objects: [] },
  { name: "an empty Secret", objects: [emptySecret] },
  { name: "a damaged Secret", objects: [{ ...emptySecret, data: { "tls.crt": btoa("junk"), "tls.key": "" } }] },
])("replicas that start at once with $name agree on one certificate", async ({ objects }) => {
  const server = await cluster(...objects);

  const replicas = await Promise.all([1, 2, 3].map(() => replica(server)));

  const [{ serving }] = replicas;
  expect(replicas.map((one) => one.serving)).toEqual([serving, serving, serving]);
  expect(KINDS.map(server.bundle)).toEqual([serving.ca, serving.ca]);
  expect(replicas.flatMap(({ log }) => log).filter((line) => !line.startsWith("info"))).toEqual([]);
});

test("writes nothing once all is in step", async () => {
  const server = await cluster();
  const { sync } = await replica(server);
  const before = server.writes().length;

  await sync();
  await sync();

  expect(server.writes()).toHaveLength(before);
});

test("throughout a renewal, both registrations trust what each replica serves", async () => {
  const server = await cluster();
  const replicas = await Promise.all([1, 2].map(() => replica(server, { overlapSeconds: 0.6 })));
  const old = replicas[0].serving;
  const trusted = new Set();
  server.intercept = () => {
    for (const { serving } of replicas) for (const kind of KINDS) trusted.add(server.bundle(kind).includes(serving.ca));
  };

  server.requestRenewal();
  await until("the old CA to go", () => KINDS.every((kind) => !server.bundle(kind).includes(old.ca)));

  expect([...trusted]).toEqual([true]);
  expect(replicas[1].serving).toEqual(replicas[0].serving);
  expect(Object.keys(server.secret().data).sort()).toEqual(["ca.crt", "tls.crt", "tls.key"]);
  expect(server.secret().metadata.annotations).toEqual({});
});

test.each(["GET", "PUT"])("does not switch certificates while %s of a registration fails", async (refused) => {
  const server = await cluster();
  const one = await replica(server);
  const old = one.serving;
  server.intercept = ({ method, path }, response) =>
    method === refused && path.includes("validating") && reply(response, 403, failure(403, "no access"));

  server.requestRenewal();
  await until("the next certificate", () => server.secret().data["next.crt"]);
  await sleep(300);

  expect(one.serving).toBe(old);
  expect(one.log.at(-1)).toMatch(/^error: .*validatingwebhookconfigurations.*no access/);
  server.intercept = () => false;
  expect(await until("the switch", () => one.serving !== old)).toBe(true);
});

test("restores a Secret that was deleted", async () => {
  const server = await cluster();
  const { sync, serving } = await replica(server);

  server.remove(server.secret());
  await sync();

  expect(atob(server.secret().data["tls.crt"])).toBe(serving.cert);
});

test("keeps an earlier CA for an overlap when it takes over", async () => {
  const { ca } = await makeCertificate();
  const server = await cluster(configuration(VALIDATING, podRules, btoa(ca)));

  const { serving } = await replica(server, { overlapSeconds: 60 });

  expect(server.bundle()).toBe(ca + serving.ca);
  expect(server.webhook().rules).toEqual(podRules);
});

test("cannot start without access to the Secret", async () => {
  const server = await cluster();
  server.intercept = ({ path }, response) =>
    path.includes("secrets") && reply(response, 403, failure(403, "no access"));

  await expect(replica(server)).rejects.toThrow(
    "GET /api/v1/namespaces/postern/secrets/tls: the API server answered 403",
  );
});

test("writes rules only once ready, follows reloads, and undoes drift", async () => {
  const server = await cluster();
  let derived = KINDS.map((kind) => configuration(kind, podRules));
  let serving = false;
  const { sync } = await replica(server, { registrations: () => derived, isServing: () => serving });
  await sleep(100);
  await sync();
  expect(server.webhook().rules).toBeUndefined();

  serving = true;
  await until("the rules", () => server.webhook().rules);
  server.put(configuration(VALIDATING, [{ resources: ["tampered"] }]));
  derived = [{ ...derived[0], webhooks: [] }, derived[1]];
  await sync();

  expect(KINDS.map((kind) => server.webhook(kind).rules)).toEqual([[], podRules]);
  expect(KINDS.map(server.bundle)).toEqual(KINDS.map(() => atob(server.secret().data["ca.crt"])));
});

test("keeps a caBundle that someone else manages", async () => {
  const server = await cluster(configuration(VALIDATING, undefined, "dGhlaXJz"));

  const registrations = () => [configuration(VALIDATING, podRules)];
  const { sync } = await replica(server, { certificate: undefined, registrations });
  expect(server.webhook().rules).toBeUndefined();

  vi.setSystemTime(Date.now() + 5000);
  onTestFinished(() => vi.useRealTimers());
  await sync();

  expect(server.webhook().rules).toEqual(podRules);
  expect(server.bundle()).toBe("theirs");
});

test("never brings back a registration that was deleted, and says so once", async () => {
  const server = await cluster();
  const { sync, log } = await replica(server, { registrations: () => [configuration(MUTATING, podRules)] });

  server.remove(configuration(MUTATING));
  await sync();
  await sync();

  expect(server.find(MUTATING, "postern")).toBeUndefined();
  expect(log.filter((line) => line.startsWith("warn"))).toEqual([expect.stringContaining(`no ${MUTATING} "postern"`)]);
});

const managing = (rules = podRules) => ({ registrations: () => KINDS.map((kind) => configuration(kind, rules)) });
const refuseRules = ({ body }, response) =>
  body?.webhooks?.[0].rules?.length > 0 && reply(response, 422, failure(422, "invalid"));

test("is unready while there are no rules and its own are refused, and ready before it writes them", async () => {
  const server = await cluster();
  server.intercept = refuseRules;
  const { ready, failing } = await replica(server, managing());
  expect([ready(), failing()]).toEqual([false, true]);

  const readyAtWrite = new Set();
  server.intercept = ({ body, query }) =>
    void (body?.webhooks?.[0].rules && !query.dryRun && readyAtWrite.add(ready()));

  await until("the rules", () => server.webhook().rules && !failing());
  expect([...readyAtWrite]).toEqual([true]);
});

test("stays ready, and alerts, when a change to live rules is refused", async () => {
  const server = await cluster(configuration(VALIDATING, podRules));
  const { ready, failing } = await replica(server, managing([{ resources: ["other"] }]));
  server.intercept = refuseRules;

  await until("the alert", failing);

  expect(ready()).toBe(true);
});

test("is ready with nothing to register", async () => {
  expect((await replica(await cluster(), managing([]))).ready()).toBe(true);
});

test("keeps the selectors that AKS adds, and no others", async () => {
  const notIn = (key, value) => ({ key, operator: "NotIn", values: [value] });
  const added = [notIn("control-plane", "true"), notIn("kubernetes.azure.com/managedby", "aks")];
  const live = configuration(VALIDATING);
  live.webhooks[0].namespaceSelector = { matchExpressions: [notIn("team", "mine"), ...added] };
  const server = await cluster(live);

  await replica(server, managing());

  await until("the rules", () => server.webhook().rules);
  expect(server.webhook().namespaceSelector).toEqual({ matchExpressions: added });
});

test("removes a webhook of its own that is no longer needed", async () => {
  const live = configuration(VALIDATING);
  live.webhooks.push({ ...live.webhooks[0], name: "validate-2.postern.internal", rules: podRules });
  const server = await cluster(live);

  await replica(server, managing());

  await until("the rules", () => server.webhook().rules);
  expect(server.find(VALIDATING, "postern").webhooks).toHaveLength(1);
});
