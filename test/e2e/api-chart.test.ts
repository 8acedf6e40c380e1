import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { Agent } from "node:https";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { parseYaml } from "../../src/yaml/yaml.ts";
import { requester } from "../support/api-server.ts";
import { projectFrom } from "../support/built-package.ts";
import { helm } from "../support/chart.ts";
import { type Background, startProcess, until } from "../support/processes.ts";
import { deployChart } from "../support/replicas.ts";

const MAPS = "/api/v1/namespaces/default/configmaps";
const STAMP = `export default {
  name: "stamp",
  match: { kinds: ["v1/ConfigMap"], namespaceSelector: { matchExpressions: [{ key: "unstamped", operator: "DoesNotExist" }] } },
  mutate({ object }) { object.metadata.labels = { stamped: "yes" }; },
  validate: ({ object, deny }) => object.metadata.name === "denied" && deny("not this one"),
};`;

const agent = new Agent({ keepAlive: true });
let project: Awaited<ReturnType<typeof projectFrom>>;
let api: Background;
let deployment: Awaited<ReturnType<typeof deployChart>>;
let request: ReturnType<typeof requester>;
let kubeconfig: string;

const create = (name: string) => request("POST", `${MAPS}?dryRun=All`, { metadata: { name } });

beforeAll(async () => {
  project = await projectFrom();
  kubeconfig = join(project.folder, "kubeconfig");
  api = startProcess(process.execPath, [project.bin, "api", "--kubeconfig-out", kubeconfig], { cwd: project.folder });
  await until("postern api", () => existsSync(kubeconfig));
  const config: any = parseYaml(readFileSync(kubeconfig, "utf8"));
  const { server: url, "certificate-authority-data": ca } = config.clusters[0].cluster;
  request = requester({ url, token: config.users[0].user.token, agent, readCa: () => atob(ca) });

  function writeKubeconfig(user: object): string {
    const path = join(project.folder, "replica-kubeconfig");
    writeFileSync(path, JSON.stringify({ ...config, users: [{ ...config.users[0], user }] }));
    return path;
  }
  const values = { config: { plugins: ["./stamp.mjs"] }, pluginFiles: { "stamp.mjs": STAMP } };
  deployment = await deployChart({ kubeconfig, request, writeKubeconfig }, values);
  await deployment.startReplica();
  await until("the webhooks", async () => (await create("denied")).status === 403);
});

afterAll(async () => {
  await deployment?.close();
  agent.destroy();
  await api?.stop();
  project?.remove();
});

test("postern serve, under the chart's Role, registers with postern api and is called by it", async () => {
  expect((await create("allowed")).body.metadata.labels).toEqual({ stamped: "yes" });
  expect((await create("denied")).body.message).toMatch(
    /^admission webhook .* denied the request: stamp: not this one/,
  );
});

test("writes fail once no replica answers, and pass again once the chart is uninstalled", async () => {
  for (const replica of deployment.replicas()) await replica.stop("SIGKILL");
  expect((await create("allowed")).body.message).toContain("failed calling webhook");

  await helm(["uninstall", "postern"], { kubeconfig });
  expect((await create("denied")).status).toBe(201);
});
