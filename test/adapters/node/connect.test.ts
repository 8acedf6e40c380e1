import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:https";
import { delimiter, join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { connect, connectInCluster } from "../../../adapters/node/connect.ts";
import { sendJson } from "../../../src/cluster/connection.ts";
import { stringifyYaml } from "../../../src/yaml/write.ts";
import { makeCertificate } from "../../support/certificates.ts";
import { folderWith } from "../../support/cli.ts";
import { fakeApiServer } from "../../support/fake-api-server.ts";

const serving = await makeCertificate({ hosts: ["127.0.0.1", "kubernetes.test"] });
const jane = await makeCertificate({ client: "CN=jane" });

// Says who called, and refuses the token "stale".
const server = createServer(
  { ...serving, ca: jane.ca, requestCert: true, rejectUnauthorized: false },
  (request, response) => {
    const token = request.headers.authorization?.replace("Bearer ", "");
    const client = request.socket.authorized ? request.socket.getPeerCertificate().subject.CN : undefined;
    if (request.url === "/stall") response.write("{");
    else response.writeHead(token === "stale" ? 401 : 200).end(JSON.stringify({ token, client }));
  },
);
beforeAll(() => once(server.listen(0, "127.0.0.1"), "listening"));
afterAll(() => server.close().closeAllConnections());

const whoAmI = (connection) => sendJson(connection, { path: "/" });
const open = (files, options?) => connect({ kubeconfig: join(folderWith(files), "config"), env: {}, ...options });

function config(user, cluster = {}) {
  const url = `https://127.0.0.1:${server.address().port}`;
  return {
    "current-context": "main",
    contexts: [{ name: "main", context: { cluster: "c", user: "u" } }],
    clusters: [{ name: "c", cluster: { server: url, "certificate-authority-data": btoa(serving.ca), ...cluster } }],
    users: [{ name: "u", user }],
  };
}

/** A user whose exec plugin prints the status that `expression` gives. */
function plugin(expression, more = {}) {
  const script = `console.log(JSON.stringify({ status: ${expression} }))`;
  return {
    exec: { apiVersion: "client.authentication.k8s.io/v1", command: process.execPath, args: ["-e", script], ...more },
  };
}

test.each([
  { name: "no credentials", user: null, want: {} },
  { name: "a token", user: { token: "abc" }, want: { token: "abc" } },
  { name: "a token file beside it", user: { token: "abc", tokenFile: "keys/token" }, want: { token: "from-file" } },
  {
    name: "certificate files",
    user: { "client-certificate": "keys/crt", "client-key": "keys/key" },
    want: { client: "jane" },
  },
  {
    name: "certificate data",
    user: { "client-certificate-data": btoa(jane.cert), "client-key-data": btoa(jane.key) },
    want: { client: "jane" },
  },
  {
    name: "a plugin's token",
    user: plugin("{ token: process.env.T }", { env: [{ name: "T", value: "abc" }] }),
    want: { token: "abc" },
  },
  {
    name: "a plugin's certificate",
    user: plugin(JSON.stringify({ clientCertificateData: jane.cert, clientKeyData: jane.key })),
    want: { client: "jane" },
  },
])("connects with $name", async ({ user, want }) => {
  const files = { config: config(user), "keys/token": "from-file\r\n", "keys/crt": jane.cert, "keys/key": jane.key };

  expect(await whoAmI(await open(files))).toEqual(want);
});

test.each([
  { name: "a CA file", cluster: { "certificate-authority-data": "", "certificate-authority": "ca.crt" } },
  { name: "tls-server-name", cluster: { "tls-server-name": "kubernetes.test" } },
  { name: "insecure-skip-tls-verify", cluster: { "certificate-authority-data": "", "insecure-skip-tls-verify": true } },
])("trusts the server by $name", async ({ cluster }) => {
  expect(await whoAmI(await open({ config: config({}, cluster), "ca.crt": serving.ca }))).toEqual({});
});

test.each([
  { name: "another CA", cluster: { "certificate-authority-data": btoa(jane.ca) }, says: /certificate/ },
  { name: "another name", cluster: { "tls-server-name": "other.test" }, says: /other\.test/ },
])("distrusts a server with $name", async ({ cluster, says }) => {
  await expect(whoAmI(await open({ config: config({}, cluster) }))).rejects.toThrow(says);
});

test("sends no token without TLS", async () => {
  const plain = await fakeApiServer();

  await sendJson(await open({ config: config({ token: "abc" }, { server: plain.url }) }), { path: "/api/v1" });

  expect(plain.calls[0].headers).not.toHaveProperty("authorization");
});

test("ends an answer that stalls", async () => {
  await expect(sendJson(await open({ config: config({}) }), { path: "/stall", timeoutMs: 200 })).rejects.toThrow(
    "timed out",
  );
});

test("reads a kubeconfig that PowerShell saved", async () => {
  const text = `\ufeff${stringifyYaml(config({ token: "abc" })).replaceAll("\n", "\r\n")}`;

  expect(await whoAmI(await open({ config: Buffer.from(text, "utf16le") }))).toEqual({ token: "abc" });
});

test("merges KUBECONFIG: the first entry wins, paths start from its file, and missing files are skipped", async () => {
  const first = { users: [{ name: "u", user: { tokenFile: "token" } }], clusters: null };
  const folder = folderWith({
    "a/config": first,
    "a/token": "first",
    "b/config": config({ token: "second" }),
    empty: "",
  });
  const KUBECONFIG = ["absent", "empty", "a/config", "b/config"].map((name) => join(folder, name)).join(delimiter);

  expect(await whoAmI(await connect({ env: { KUBECONFIG } }))).toEqual({ token: "first" });
});

test("uses a named context of the kubeconfig in the home folder", async () => {
  const both = config({ token: "abc" });
  both.contexts.push({ name: "other", context: { cluster: "c", namespace: "team" } });

  const connection = await connect({ context: "other", env: { HOME: folderWith({ ".kube/config": both }) } });

  expect(connection.namespace).toBe("team");
  expect(await whoAmI(connection)).toEqual({});
});

test("in a Pod, reads the token again once it is refused", async () => {
  const folder = folderWith({ token: "stale", "ca.crt": serving.ca, namespace: "postern" });
  const env = { KUBERNETES_SERVICE_HOST: "127.0.0.1", KUBERNETES_SERVICE_PORT: String(server.address().port) };
  const connection = await connectInCluster(env, folder);

  writeFileSync(join(folder, "token"), "rotated");

  expect(await whoAmI(connection)).toEqual({ token: "rotated" });
  expect(connection.namespace).toBe("postern");
  expect((await connectInCluster({ KUBERNETES_SERVICE_HOST: "::1" }, folder)).url).toBe("https://[::1]:443");
});

test.each([
  { name: "once while its token lasts", first: { token: "good" }, runs: 1 },
  {
    name: "again when its token has expired",
    first: { token: "good", expirationTimestamp: "2001-01-01T00:00:00Z" },
    runs: 2,
  },
  { name: "again, once, when its token is refused", first: { token: "stale" }, runs: 2 },
])("runs a plugin $name", async ({ first, runs }) => {
  const tally = join(folderWith({ tally: "" }), "tally");
  const count = `(fs.appendFileSync(process.env.TALLY, "x"), fs.statSync(process.env.TALLY).size)`;
  const user = plugin(`${count} === 1 ? ${JSON.stringify(first)} : { token: "good" }`);
  const connection = await open({ config: config(user) }, { env: { TALLY: tally } });

  expect(await Promise.all([whoAmI(connection), whoAmI(connection)])).toEqual([{ token: "good" }, { token: "good" }]);
  expect(readFileSync(tally)).toHaveLength(runs);
});

test("tells a plugin of the cluster, if it asks", async () => {
  const file = config(plugin("{ token: process.env.KUBERNETES_EXEC_INFO }", { provideClusterInfo: true }));

  const { token } = await whoAmI(await open({ config: file }));

  expect(JSON.parse(token)).toMatchObject({ kind: "ExecCredential", spec: { cluster: file.clusters[0].cluster } });
});

test.each([
  { name: "a missing file", files: () => ({}), says: /config: there is no such kubeconfig/ },
  {
    name: "broken YAML",
    files: () => ({ config: "users: [\ntoken: hunter2" }),
    says: /config: .*\(line 1, column 8\)/,
  },
  {
    name: "a wrong type",
    files: () => ({ config: config({ token: ["hunter2"] }) }),
    says: "users.0.user.token: expected text",
  },
  { name: "no current context", files: () => ({ config: {} }), says: "current-context is not set" },
  {
    name: "an unknown context",
    files: () => ({ config: config({}) }),
    context: "x",
    says: 'no context "x" (found: main)',
  },
  { name: "no server", files: () => ({ config: config({}, { server: null }) }), says: 'cluster "c": server must be' },
  {
    name: "impersonation",
    files: () => ({ config: config({ as: "jane" }) }),
    says: "uses as, which Postern does not support",
  },
  { name: "a missing key", files: () => ({ config: config({ "client-key": "gone.key" }) }), says: "gone.key" },
  { name: "a plugin that fails", files: () => ({ config: config(plugin("process.exit(3)")) }), says: "exited with 3" },
  {
    name: "a plugin without credentials",
    files: () => ({ config: config(plugin("'hunter2'")) }),
    says: "no ExecCredential",
  },
  {
    name: "a missing plugin",
    files: () => ({ config: config({ exec: { command: "./login", installHint: "Get it." } }) }),
    says: /postern-.*login" failed: it is not installed. Get it./,
  },
])("explains $name", async ({ files, context, says }) => {
  const { message } = await open(files(), { context }).catch((error) => error);

  expect(message).toMatch(says);
  expect(message).not.toContain("hunter2");
});

test("says where it looked when there is no kubeconfig", async () => {
  await expect(connect({ env: { HOME: folderWith() } })).rejects.toThrow(/no kubeconfig at .*\.kube.config/);
});
