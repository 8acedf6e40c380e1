// Two API servers of different versions call one workerd process, set up with what `postern webhooks` prints.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { type ApiServer, startApiServer } from "../support/api-server.ts";
import { projectFrom } from "../support/built-package.ts";
import { writeCertificate } from "../support/certificates.ts";
import { configMap, namespace, validatingPolicy } from "../support/objects.ts";
import { freePorts, until } from "../support/processes.ts";
import { startWorkerd } from "../support/workerd.ts";

const CLUSTERS = [
  { name: "east", version: "1.34", other: "west" },
  { name: "west", version: "1.31", other: "east" },
] as const;

const project = await projectFrom("test/e2e/fixtures/edge");
const [port] = await freePorts(1);
const servers: Record<string, ApiServer> = {};
let workerd;

const write = (file, text) => writeFileSync(join(project.folder, file), text);
const webhooks = (name, ...more) =>
  project.postern(["webhooks", `--cluster=${name}`, `--url=https://127.0.0.1:${port}`, ...more]);
const register = async (server, name) => server.kubectl(["apply", "-f", "-"], await webhooks(name, "--ca=ca.crt"));
const create = (name, data = {}) =>
  servers[name].request("POST", "/api/v1/namespaces/shop/configmaps?dryRun=All", configMap(data));

function writeConfig() {
  const settings = ({ name, version }) => ({
    kubernetesVersion: version,
    resources: [`${name}.json`],
    callers: { tokens: [{ env: `${name}_CALLER` }] },
    reader: servers[name] && { server: servers[name].url, token: { env: `${name}_READER` } },
  });
  const clusters = Object.fromEntries(CLUSTERS.map((cluster) => [cluster.name, settings(cluster)]));
  write(
    "postern.yaml",
    JSON.stringify({ version: 1, plugins: ["./owner.ts"], registration: { timeoutSeconds: 30 }, clusters }),
  );
}

async function startCluster({ name, version }) {
  const folder = join(project.folder, name);
  mkdirSync(folder);
  write(`${name}/token`, `the-callers-token-of-${name}`);
  for (const file of ["admission-configuration", "kubeconfig"]) {
    write(`${name}/${file}`, (await webhooks(name, `--print=${file}`)).replaceAll("/etc/kubernetes/postern", folder));
  }
  servers[name] = await startApiServer({
    version,
    flags: [`--admission-control-config-file=${folder}/admission-configuration`],
  });
  await servers[name].apply(namespace("shop", { owner: `owner-in-${name}` }));

  const validations = [{ expression: `!has(object.data) || !('${name}' in object.data)`, message: `not in ${name}` }];
  write(
    `${name}.json`,
    JSON.stringify({ apiVersion: "v1", kind: "List", items: validatingPolicy(name, { validations }) }),
  );
}

beforeAll(async () => {
  const certificate = await writeCertificate(project.folder);
  writeConfig();
  await Promise.all(CLUSTERS.map(startCluster));
  writeConfig();
  await project.postern(["bundle"]);

  const variables = Object.fromEntries(
    CLUSTERS.flatMap(({ name }) => [
      [`${name}_CALLER`, `the-callers-token-of-${name}`],
      [`${name}_READER`, servers[name].token],
    ]),
  );
  const cas = Object.values(servers).map(({ caFile }) => readFileSync(caFile, "utf8"));
  workerd = await startWorkerd(project.folder, { port, certificate, variables, cas });
  for (const { name } of CLUSTERS) {
    await register(servers[name], name);
    await until("the webhooks", async () => (await create(name, { [name]: "x" })).status !== 201);
  }
}, 360_000);
afterAll(async () => {
  await Promise.all([workerd, ...Object.values(servers)].map((each) => each?.stop()));
  project.remove();
});

test.each(CLUSTERS)("$name is held to its own policy, and not to $other's", async ({ name, other }) => {
  expect((await create(name, { [name]: "x" })).body.message).toContain(`not in ${name}`);
  expect((await create(name, { [other]: "x" })).status).toBe(201);
});

test.each(CLUSTERS)("a lookup for $name reaches $name", async ({ name, version }) => {
  const labels = await until("the mutation", async () => (await create(name)).body.metadata.labels);

  expect(labels).toEqual({ owner: `owner-in-${name}`, pack: version });
});

test.each(CLUSTERS)("$name's token is refused on $other's path", async ({ name, other }) => {
  await register(servers[name], other);

  const message = await until("a refusal", async () => (await create(name)).body.message);

  expect(message).toMatch(/failed calling webhook.*credentials/);
});
