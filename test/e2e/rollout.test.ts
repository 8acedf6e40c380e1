import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, expect, test } from "vitest";
import { parseYaml } from "../../src/yaml/yaml.ts";
import { type ApiServer, startApiServer } from "../support/api-server.ts";
import { helm, installChart } from "../support/chart.ts";
import { run, until } from "../support/processes.ts";
import { program } from "../support/programs.ts";
import { deployChart } from "../support/replicas.ts";

const WRITERS = 4;

// It matches every kind, so that only the registration's exemptions can spare one.
const STAMP = `export default {
  name: "stamp",
  match: { namespaceSelector: { matchExpressions: [{ key: "unstamped", operator: "DoesNotExist" }] } },
  async mutate({ object }) {
    if (object.data?.slow) await new Promise((resolve) => setTimeout(resolve, 500));
    (object.metadata.labels ??= {}).stamped = "yes";
  },
  validate() {},
};`;

const CARELESS = `export default [
  { name: "strays", validate({ object }) { Promise.reject(Error(JSON.stringify(object))); } },
  { name: "denies", validate: ({ object, deny }) => object.metadata.name === "denied" && deny(JSON.stringify(object)) },
  { name: "throws", validate({ object }) { if (object.metadata.name === "thrown") throw Error(JSON.stringify(object)); } },
].map((plugin) => ({ ...plugin, match: { kinds: ["v1/Secret"] } }));`;

// A rule that names Nodes is registered apart from the others.
const NODES = `export default { name: "nodes", match: { kinds: ["v1/Node"] }, validate() {} };`;

const ALERTS_FILE = fileURLToPath(new URL("../../deploy/alerts.yaml", import.meta.url));
const ALERTS = readFileSync(ALERTS_FILE, "utf8");
const PROBE = readFileSync(new URL("../../examples/webhook/policies/probe.yaml", import.meta.url), "utf8");

let server: ApiServer;
let deployment: Awaited<ReturnType<typeof deployChart>>;

beforeAll(async () => {
  server = await startApiServer();
  deployment = await deployChart(server, {
    config: {
      plugins: ["./stamp.mjs", "./careless.mjs", "./nodes.mjs"],
      server: { limits: { maxBytesInFlight: 1_000_000 } },
    },
    registration: { timeoutSeconds: 30 },
    pluginFiles: { "stamp.mjs": STAMP, "careless.mjs": CARELESS, "nodes.mjs": NODES },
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
const metrics = () => onEach((replica) => replica.metrics());
const pathOf = (kind) => `/apis/admissionregistration.k8s.io/v1/${kind}webhookconfigurations/postern`;
const webhookOf = async (kind) => (await server.request("GET", pathOf(kind))).body.webhooks[0];
const caBundles = () =>
  Promise.all(["mutating", "validating"].map(async (kind) => atob((await webhookOf(kind)).clientConfig.caBundle)));

async function write(data = {}) {
  const { status, body } = await create(
    "/api/v1/namespaces/default/configmaps",
    { name: crypto.randomUUID() },
    { data },
  );
  return status !== 201 ? body.message : body.metadata.labels?.stamped ? "stamped" : "written";
}

async function isRefused(name) {
  const { body } = await create("/api/v1/namespaces/default/serviceaccounts?dryRun=All", { name });
  return /Postern is answering/.test(body.message);
}

const alertMetrics = (prefix) => ALERTS.match(new RegExp(`${prefix}_\\w+`, "g"));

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
    for (const page of await metrics()) expect(page).toContain('postern_reload_failing{subject="resources"} 1');

    deployment.setPolicies({ "probe.yaml": renamed });
    await until("the new policy", async () => (await isRefused("second")) && (await registered()).includes("secrets"));
  });
});

test("the API server retries a large review that gets 429, so no write fails", async () => {
  // Escaped, this makes a review of 3 MB, which has room only alone.
  const data = { slow: "<".repeat(500_000) };
  const outcomes = [];

  await until("a 429", async () => {
    outcomes.push(...(await Promise.all(Array.from({ length: 4 }, () => write(data)))));
    return (await metrics()).join("").includes('postern_refused_calls_total{code="429"}');
  });

  expect(new Set(outcomes)).toEqual(new Set(["stamped"]));
});

test("the log is JSON, and names a Secret but never quotes it", async () => {
  const [secret, lastApplied] = ["hunter2-hunter2", "kubectl.kubernetes.io/last-applied-configuration"];
  const log = () =>
    deployment
      .replicas()
      .map(({ log }) => log())
      .join("");

  for (const name of ["denied", "thrown"]) {
    const metadata = { name, annotations: { [lastApplied]: secret } };
    const { body } = await create("/api/v1/namespaces/default/secrets", metadata, { data: { key: btoa(secret) } });
    expect(body.message).toContain(name === "denied" ? btoa(secret) : "withheld");
  }
  await until("the log", () => log().includes('"by":"throws"') && log().includes("nothing caught"));

  const lines = log()
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const about = { kind: "Secret", namespace: "default", uid: expect.any(String) };
  expect(lines).toContainEqual(expect.objectContaining({ ...about, message: "denied", by: "denies", name: "denied" }));
  expect(lines).toContainEqual(expect.objectContaining({ ...about, message: "failed", by: "throws", name: "thrown" }));
  for (const text of [secret, btoa(secret), "PRIVATE KEY"]) expect(log()).not.toContain(text);
});

test("promtool accepts the metrics and the alerts, which use only metrics that exist", async () => {
  const pages = await metrics();

  for (const input of pages) {
    expect(await run(program("promtool"), ["check", "metrics"], { input })).toEqual({
      code: 0,
      stdout: "",
      stderr: "",
    });
  }
  expect(await run(program("promtool"), ["check", "rules", "--lint-fatal", ALERTS_FILE])).toMatchObject({ code: 0 });
  for (const name of alertMetrics("postern")) expect(pages.join("")).toMatch(new RegExp(`^(# TYPE )?${name}[{ ]`, "m"));
});

test("the runbook covers each alert", () => {
  const runbook = readFileSync(new URL("../../docs/reference/runbook.md", import.meta.url), "utf8");

  const alerts = parseYaml(ALERTS).groups[0].rules.map(({ alert }) => alert);

  expect(runbook.match(/(?<=^\| `)Postern\w+/gm)).toEqual(alerts);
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

test("running replicas respect the emergency command, and an upgrade brings back what was deleted", async () => {
  const served = await certificates();
  const secretKeys = async () =>
    (await server.request("GET", "/api/v1/namespaces/postern/secrets/postern-tls")).body.data;

  await server.kubectl(["delete", "mutatingwebhookconfiguration,validatingwebhookconfiguration", "postern"]);
  await server.kubectl(["delete", "--namespace=postern", "secret", "postern-tls"]);
  await until("the complaints", () =>
    deployment.replicas().every(({ log }) => /POST \S+secrets.*answered 403/.test(log())),
  );
  await until("writes to pass", async () => (await write()) === "written");
  await installChart(server, deployment.values);

  await until("the webhooks", async () => (await isRefused("second")) && (await write()) === "stamped");
  expect(await secretKeys()).toHaveProperty(["tls.key"]);
  expect(await certificates()).toEqual(served);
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

test("the API server counts the outage under the names that the alert uses", async () => {
  const { body: page } = await server.request("GET", "/metrics");

  for (const name of alertMetrics("apiserver")) {
    expect(page).toMatch(new RegExp(`^${name}{.*name="[\\w-]+\\.postern\\.internal"`, "m"));
  }
  expect(page).toContain('error_type="calling_webhook_error"');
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
  for (const [index, kind] of kinds.entries()) {
    await server.request("PATCH", pathOf(kind), { webhooks: [before[index]] });
  }
});

test("uninstalling needs no running replica, and leaves nothing behind", async () => {
  await until("writes to fail", async () => (await write()).includes("failed calling webhook"));

  await helm(["uninstall", "postern"], { kubeconfig: server.kubeconfig });

  await until("writes to pass", async () => (await write()) === "written");
  const kinds =
    "mutatingwebhookconfigurations,validatingwebhookconfigurations,clusterroles,clusterrolebindings,secrets";
  expect(await server.kubectl(["get", kinds, "--all-namespaces", "--output=name"])).not.toContain("postern");
});
