import { describe, expect, test } from "vitest";
import { reviewOf } from "../../../src/testing/index.ts";
import { writeCertificate } from "../../support/certificates.ts";
import { folderWith, postern } from "../../support/cli.ts";
import { call } from "../../support/https.ts";
import { configMap, namespace, validatingPolicy } from "../../support/objects.ts";
import { until } from "../../support/processes.ts";
import { serveIn } from "../../support/serve.ts";

const list = (items) => ({ apiVersion: "v1", kind: "List", items });
const never = list(validatingPolicy("never", { validations: [{ expression: "false", message: "no way" }] }));
const project = (config = {}, files = {}) =>
  folderWith({ "postern.yaml": { version: 1, resources: ["never.json"], ...config }, "never.json": never, ...files });
const tokenIn = (env) => ({ tokens: [{ env }] });

test("serves --resources with no postern.yaml, and logs a denial without its object", async () => {
  const server = await serveIn(folderWith({ "never.json": never }), ["--resources=never.json"]);

  const { uid, allowed } = await server.validate(configMap({ key: "swordfish" }));

  expect(allowed).toBe(false);
  expect(await server.logged("denied")).toMatchObject({ uid, by: "never", kind: "ConfigMap", name: "settings" });
  expect(JSON.stringify(server.log)).not.toContain("swordfish");
});

test("resolves paths from the folder of --config", async () => {
  const files = { "a/b.yaml": { version: 1, resources: ["never.json"] }, "a/never.json": never };

  const server = await serveIn(folderWith(files), ["--config=a/b.yaml"]);

  expect((await server.validate(configMap())).allowed).toBe(false);
});

test.each([
  { args: ["--tls-cert=a"], want: "--tls-cert and --tls-key go together" },
  { args: ["--tls-cert=a", "--tls-key=b"], want: "a: no such file" },
  { args: ["--tls-cert=never.json", "--tls-key=never.json"], want: "never.json: the TLS certificate is not valid PEM" },
  { args: ["--resources=absent"], want: "absent: no such file" },
  { args: ["--kubeconfig=a"], config: { clusters: { a: {} } }, want: "give each of clusters a reader" },
  { config: { clusters: { a: {} } }, want: 'the cluster "a" has no credentials' },
  { config: { callers: tokenIn("UNSET") }, want: /postern.yaml:\d+:\d+: callers.tokens\[0\]: .*UNSET is not set/ },
  { config: { callers: { clientNames: ["a"] } }, want: "needs server.tls.clientCa" },
  { config: { plugins: ["fliud"] }, want: /plugins\[0\]: .*did you mean "fluid"/ },
  { config: { plugins: ["./absent.ts"] }, want: "there is no file absent.ts" },
  {
    config: { plugins: ["./a.mjs"] },
    files: { "a.mjs": "export const a = 1" },
    want: "default export must be a plugin",
  },
  { config: { kubernetesVersion: "1.20" }, want: "not for 1.20" },
  {
    files: { "never.json": list(validatingPolicy("a", { validations: [{ expression: "1 +" }] })) },
    want: /never.json:\d+:\d+: .*expression/,
  },
])("does not start: $want", async ({ args, config, files, want }) => {
  await expect(serveIn(project(config, files), args)).rejects.toThrow(want);
});

test("says what is wrong with a port", async () => {
  const { port } = await serveIn(project());
  const tryPort = (value) => postern(["serve", `--port=${value}`], { signal: AbortSignal.abort() });

  expect(await tryPort(port)).toMatchObject({ code: 2, stderr: expect.stringContaining("is in use") });
  expect(await tryPort("http")).toMatchObject({ code: 2, stderr: expect.stringContaining("from 0 to 65535") });
});

test("serves the certificate of the flags", async () => {
  const folder = project();
  const { ca } = await writeCertificate(folder);

  const { port } = await serveIn(folder, ["--host=127.0.0.1", "--tls-cert=tls.crt", "--tls-key=tls.key"]);

  expect((await call(port, "/readyz", { ca })).status).toBe(200);
});

test("lets in the client certificate that callers names, and no other", async () => {
  const tls = { cert: "tls.crt", key: "tls.key", clientCa: "east/ca.crt" };
  const folder = project({
    server: { host: "127.0.0.1", tls },
    clusters: { east: { callers: { clientNames: ["east"] } }, west: { callers: { clientNames: ["west"] } } },
  });
  const { ca } = await writeCertificate(folder);
  const { cert, key } = await writeCertificate(`${folder}/east`, { client: "CN=east" });
  const { port } = await serveIn(folder);
  const ask = (name) => call(port, `/clusters/${name}/validate`, { ca, cert, key, body: reviewOf(configMap()) });

  expect([(await ask("east")).status, (await ask("west")).status]).toEqual([200, 401]);
});

test("moves /metrics to metricsPort, which judges nothing", async () => {
  const { url, metricsPort } = await serveIn(project({ server: { metricsPort: 0 } }));
  const side = `http://127.0.0.1:${metricsPort}`;

  const answers = await Promise.all(
    [`${url}/metrics`, `${side}/metrics`, `${side}/readyz`, `${side}/validate`].map((to) => fetch(to)),
  );

  expect(answers.map(({ status }) => status)).toEqual([404, 200, 200, 404]);
});

test("finishes a call in progress before it stops", async () => {
  const slow = `export default { name: "slow", validate: () => new Promise((resolve) => setTimeout(resolve, 500)) }`;
  const server = await serveIn(project({ resources: [], plugins: ["./slow.mjs"] }, { "slow.mjs": slow }));
  let done = false;
  const answer = server.validate(configMap()).finally(() => (done = true));
  await until("the call", async () => done || /in_flight_requests 1/.test(await server.metrics()));

  expect(await server.stop()).toBe(0);

  expect((await answer).allowed).toBe(true);
  await expect(fetch(`${server.url}/healthz`)).rejects.toThrow();
});

describe("/admit", () => {
  // To the operating system this is 127.0.0.1, but serve takes only the usual spellings for loopback.
  const elsewhere = "127.1";

  test.each([
    { host: "127.0.0.1", want: 200 },
    { host: "127.0.0.1", admit: false, want: 404 },
    { host: elsewhere, want: 404 },
    { host: elsewhere, admit: true, want: 200 },
    { host: elsewhere, callers: tokenIn("TOKEN"), want: 200 },
  ])("on $host, with admit $admit and callers $callers, gives $want", async ({ host, admit, callers, want }) => {
    const server = await serveIn(project({ server: { host, admit }, callers }), [], { TOKEN: "0123456789abcdef" });

    expect((await server.post("/admit", { object: namespace("a") }, "0123456789abcdef")).status).toBe(want);
  });
});

test("on loopback, /admit is not offered through a proxy", async () => {
  const { url } = await serveIn(project());
  const init = { method: "POST", headers: { "x-forwarded-for": "192.0.2.1" }, body: "{}" };
  expect((await fetch(`${url}/admit`, init)).status).toBe(404);
});

describe("rolling out a rule", () => {
  const exempt = (more) => ({ exemptions: [{ reason: "migration", plugins: ["never"], ...more }] });
  const exempted = { allowed: true, auditAnnotations: { "never.exempt": "migration" } };

  test.each([
    { config: { modes: { never: "warn" } }, want: { allowed: true, warnings: [expect.stringContaining("no way")] } },
    {
      config: { modes: { never: "audit" } },
      want: { allowed: true, auditAnnotations: { "never.audit": expect.stringContaining("no way") } },
    },
    { config: exempt({ namespaces: ["default"] }), want: exempted },
    { config: exempt({ labels: { old: "yes" } }), want: exempted },
    { config: exempt({ users: ["test-user"] }), want: exempted },
    { config: exempt({ names: ["settings"], expires: "2999-01-01" }), want: exempted },
    { config: exempt({ names: ["settings"], expires: "2020-01-01" }), want: { allowed: false } },
    { config: exempt({ names: ["settings"], namespaces: ["other"] }), want: { allowed: false } },
  ])("case %#: $config", async ({ config, want }) => {
    const server = await serveIn(project(config));

    expect(await server.validate(configMap({}, { labels: { old: "yes" } }))).toMatchObject(want);
  });

  test("warns of a mode for a name that is not loaded", async () => {
    const server = await serveIn(project({ modes: { nevr: "warn" } }));

    expect(await server.logged('did you mean "never"')).toMatchObject({ level: "warn" });
  });

  test("warns of it at the start with many clusters too", async () => {
    const { log } = await serveIn(project({ allowAnonymous: true, clusters: { east: { modes: { nevr: "warn" } } } }));

    expect(log[0]).toMatchObject({ level: "warn", cluster: "east", message: expect.stringContaining('"never"') });
  });
});
