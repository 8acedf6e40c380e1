import { readFileSync } from "node:fs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { type ApiServer, startApiServer } from "../support/api-server.ts";
import { helm, installChart } from "../support/chart.ts";
import { until } from "../support/processes.ts";
import { deployChart } from "../support/replicas.ts";

const WRITERS = 4;

// It matches every kind, so that only the registration's exemptions can spare one.
const STAMP = `export default {
  name: "stamp",
  match: { namespaceSelector: { matchExpressions: [{ key: "unstamped", operator: "DoesNotExist" }] } },
  mutate({ object }) { (object.metadata.labels ??= {}).stamped = "yes"; },
  validate() {},
};`;

const PROBE = readFileSync(new URL("../../examples/webhook/policies/probe.yaml", import.meta.url), "utf8");

let server: ApiServer;
let deployment: Awaited<ReturnType<typeof deployChart>>;

beforeAll(async () => {
  server = await startApiServer();
  deployment = await deployChart(server, {
    config: { plugins: ["./stamp.mjs"] },
    pluginFiles: { "stamp.mjs": STAMP },
    policies: { "probe.yaml": PROBE },
    tls: { overlapSeconds: 2 },
    shutdownDelaySeconds: 2,
  });
  await Promise.all([deployment.startReplica(), deployment.startReplica()]);
  await until("the webhooks", async () => (await isRefused("postern-probe")) && (await write()) === "stamped");
});

afterAll(async () => {
  await deployment?.close();
  await server?.stop();
});

const create = (collection, metadata, rest = {}) => server.request("POST", collection, { metadata, ...rest });
const onEach = (ask) => Promise.all(deployment.replicas().map(ask));
const certificates = async () => new Set(await onEach((replica) => replica.certificate()));
const pathOf = (kind) => `/apis/admissionregistration.k8s.io/v1/${kind}webhookconfigurations/postern`;
const webhookOf = async (kind) => (await server.request("GET", pathOf(kind))).body.webhooks[0];
const caBundles = () =>
  Promise.all(["mutating", "validating"].map(async (kind) => atob((await webhookOf(kind)).clientConfig.caBundle)));

async function write(namespace = "default") {
  const { status, body } = await create(`/api/v1/namespaces/${namespace}/configmaps`, { name: crypto.randomUUID() });
  return status !== 201 ? body.message : body.metadata.labels?.stamped ? "stamped" : "written";
}

async function isRefused(name) {
  const { body } = await create("/api/v1/namespaces/default/serviceaccounts?dryRun=All", { name });
  return /Postern is answering/.test(body.message);
}

/** Writes without a pause while `change` runs, and expects each write to pass through Postern. */
async function underLoad(annotate, change) {
  const outcomes = [];
  let writing = true;
  const writers = Array.from({ length: WRITERS }, async () => {
    while (writing) outcomes.push(await write());
  });
  const moreWrites = (count = outcomes.length + 40) => until("more writes", () => outcomes.length > count);
  const started = Date.now();
  try {
    await moreWrites();
    await change();
    await moreWrites();
  } finally {
    writing = false;
    await Promise.all(writers);
  }
  expect(new Set(outcomes)).toEqual(new Set(["stamped"]));
  await annotate(`${outcomes.length} writes in ${Math.round((Date.now() - started) / 1000)} s`);
}

test("two replicas that start at once serve the same certificate", async () => {
  expect(deployment.replicas()).toHaveLength(2);
  expect((await certificates()).size).toBe(1);
});

test("no write fails while each replica gets SIGTERM and is replaced", async ({ annotate }) => {
  await underLoad(annotate, async () => {
    for (const replica of deployment.replicas()) {
      const [code] = await Promise.all([replica.stop("SIGTERM"), deployment.startReplica()]);
      expect(code).toBe(0);
    }
  });
});

test("no write fails while the certificate and the CA are rotated", async ({ annotate }) => {
  const [[oldCa], [oldCertificate]] = await Promise.all([caBundles(), certificates()]);

  await underLoad(annotate, async () => {
    await server.kubectl(["annotate", "--namespace=postern", "secret", "postern-tls", "postern/renew=now"]);
    await until("the old CA to go", async () => (await caBundles()).every((bundle) => !bundle.includes(oldCa)));
  });

  const served = await certificates();
  expect(served.size).toBe(1);
  expect(served).not.toContain(oldCertificate);
});

test("no write fails while policies are reloaded, once with a broken file", async ({ annotate }) => {
  const renamed = PROBE.replaceAll("postern-probe", "second").replace(
    "[serviceaccounts]",
    "[serviceaccounts, secrets]",
  );
  const registered = async () => (await webhookOf("validating")).rules.flatMap(({ resources }) => resources);

  await underLoad(annotate, async () => {
    deployment.setPolicies({ "probe.yaml": PROBE.replace("!= 'postern-probe'", "!= !=") });
    await until("the complaints", () => deployment.replicas().every(({ log }) => /"error".*probe\.yaml/.test(log())));
    expect(await isRefused("postern-probe")).toBe(true);

    deployment.setPolicies({ "probe.yaml": renamed });
    await until("the new policy", async () => (await isRefused("second")) && (await registered()).includes("secrets"));
  });
});

test("an upgrade keeps the certificate and the rules", async () => {
  const state = () =>
    Promise.all([
      server.kubectl(["get", "--namespace=postern", "secret/postern-tls", "--output=jsonpath={.data}"]),
      webhookOf("validating"),
    ]);
  const before = await state();

  await installChart(server, { ...deployment.values, replicas: 3 });

  expect(await state()).toEqual(before);
});

test("the chart's service account has every right that the replicas used", () => {
  for (const { log } of deployment.replicas()) expect(log()).not.toContain("the API server answered 403");
});

test("with Postern down, what a cluster needs to start can still be written", async () => {
  await onEach((replica) => replica.stop("SIGKILL"));
  const spec = { containers: [{ name: "postern", image: "postern" }] };

  const answers = await Promise.all([
    create("/api/v1/namespaces/postern/pods", { name: "postern" }, { spec }),
    create("/api/v1/namespaces/kube-system/pods", { name: "dns" }, { spec }),
    create("/api/v1/nodes", { name: "node" }),
    create("/apis/coordination.k8s.io/v1/namespaces/kube-node-lease/leases", { name: "node" }),
    create("/apis/coordination.k8s.io/v1/namespaces/default/leases", { name: "leader" }),
  ]);

  expect(answers.map(({ status }) => status)).toEqual([201, 201, 201, 201, 201]);
  expect(await write()).toContain("failed calling webhook");
});

test("the emergency command lets writes through, and an upgrade after it does not block them again", async () => {
  const kinds = ["mutating", "validating"];
  const before = await Promise.all(kinds.map(webhookOf));

  await server.kubectl(["delete", "mutatingwebhookconfiguration,validatingwebhookconfiguration", "postern"]);
  await until("writes to pass", async () => (await write()) === "written");
  await installChart(server, deployment.values);

  expect(await write()).toBe("written");
  expect(await webhookOf("validating")).not.toHaveProperty("rules");
  // The next test needs the outage back.
  for (const [index, kind] of kinds.entries())
    await server.request("PATCH", pathOf(kind), { webhooks: [before[index]] });
});

test("uninstalling needs no running replica, and leaves nothing behind", async () => {
  await until("writes to fail", async () => (await write()).includes("failed calling webhook"));

  await helm(["uninstall", "postern"], { kubeconfig: server.kubeconfig });

  await until("writes to pass", async () => (await write()) === "written");
  const kinds =
    "mutatingwebhookconfigurations,validatingwebhookconfigurations,clusterroles,clusterrolebindings,secrets";
  expect(await server.kubectl(["get", kinds, "--all-namespaces", "--output=name"])).not.toContain("postern");
});
