import { afterAll, beforeAll, expect, test } from "vitest";
import { type ApiServer, startApiServer } from "../support/api-server.ts";
import { projectFrom } from "../support/built-package.ts";
import { writeCertificate } from "../support/certificates.ts";
import { configMap } from "../support/objects.ts";
import { type Background, run, startProcess, until } from "../support/processes.ts";
import { kubeProgram } from "../support/programs.ts";

const SECRET = { SECRET_PATH: "open sesame-0123456789" };
const project = await projectFrom("test/e2e/fixtures/serve");
let server: ApiServer;
let postern: Background;

const kubectl = (words: string, object?: object) =>
  run(
    kubeProgram("kubectl"),
    [`--kubeconfig=${server.kubeconfig}`, `--cache-dir=${server.directory}/kubectl`, ...words.split(" ")],
    { input: JSON.stringify(object) },
  );
const stored = (name) => server.request("GET", `/api/v1/namespaces/default/configmaps/${name}`);
const marked = (apiVersion, kind, metadata = {}) => ({
  apiVersion,
  kind,
  metadata: { name: "a", labels: { marked: "yes" }, ...metadata },
});

beforeAll(async () => {
  await writeCertificate(project.folder);
  const args = ["serve", "--host=127.0.0.1", "--port=0", "--tls-cert=tls.crt", "--tls-key=tls.key"];
  postern = startProcess(process.execPath, [project.bin, ...args], {
    cwd: project.folder,
    env: { ...process.env, ...SECRET },
  });
  server = await startApiServer();
  const url = await until("a URL", () => /"url":"(.*?)"/.exec(postern.output())?.[1]);
  await server.kubectl(["apply", "-f", "-"], await project.postern(["webhooks", "--url", url, "--ca=ca.crt"], SECRET));
  const probe = () =>
    server.request("POST", "/api/v1/namespaces/default/configmaps?dryRun=All", configMap({ echo: "yes" }));
  await until("both webhooks", async () => (await probe()).headers.warning?.includes("unowned"));
});
afterAll(async () => {
  await Promise.all([postern?.stop(), server?.stop()]);
  project.remove();
});

test("stores the mutation, which a validator listed first saw and warned of", async () => {
  const { code, stderr } = await kubectl("apply -f -", configMap({ echo: "yes" }, { name: "first" }));

  expect({ code, stderr }).toEqual({ code: 0, stderr: "Warning: saw first of unowned, dry run false\n" });
  expect((await stored("first")).body.metadata.labels).toEqual({ team: "unowned" });
});

test("refuses with the plugin's message", async () => {
  const { code, stderr } = await kubectl("apply -f -", configMap({ password: "x" }, { name: "bad" }));

  expect(code).toBe(1);
  expect(stderr).toMatch(/Forbidden.*needs-team.*keep passwords in a Secret/);
  expect((await stored("bad")).status).toBe(404);
});

test("mutates a dry run, which is not stored", async () => {
  const { stdout, stderr } = await kubectl(
    "apply --dry-run=server -o json -f -",
    configMap({ echo: "yes" }, { name: "dry" }),
  );

  expect(JSON.parse(stdout).metadata.labels).toEqual({ team: "unowned" });
  expect(stderr).toContain("dry run true");
  expect((await stored("dry")).status).toBe(404);
});

test("judges an UPDATE against the old object", async () => {
  await kubectl("create configmap updated");

  expect((await kubectl("label configmap updated tier=web")).code).toBe(0);
  expect((await kubectl("label --overwrite configmap updated team=other")).stderr).toContain("the team cannot change");
});

test("judges a DELETE", async () => {
  await kubectl("create -f -", configMap({}, { name: "kept", labels: { keep: "yes" } }));

  expect((await kubectl("delete configmap kept")).stderr).toContain("remove the label keep first");
  await kubectl("label configmap kept keep-");
  expect((await kubectl("delete configmap kept")).code).toBe(0);
  expect((await stored("kept")).status).toBe(404);
});

test("mutates under generateName, and validates with the generated name", async () => {
  const { stdout, stderr } = await kubectl(
    "create -o json -f -",
    configMap({ echo: "yes" }, { name: undefined, generateName: "job-" }),
  );

  const { name, labels } = JSON.parse(stdout).metadata;
  expect(labels).toEqual({ team: "unowned" });
  expect(stderr).toContain(`saw ${name} of unowned`);
});

test("the registrations for a Service are accepted too", async () => {
  const registrations = await project.postern(["webhooks", "--service=postern/postern:8443"], {
    SECRET_PATH: "open-sesame-0123456789",
  });

  const printed = await server.kubectl(["apply", "--dry-run=server", "-f", "-"], registrations);

  expect(printed.match(/configured/g)).toHaveLength(2);
});

test("a plugin for every kind is asked of all but leases and kube-system", async () => {
  const send = async (object) => (await kubectl("create --dry-run=server -f -", object)).stderr;

  expect(await send(marked("v1", "ServiceAccount"))).toContain("it is marked");
  expect(await send(marked("v1", "ServiceAccount", { namespace: "kube-system" }))).toBe("");
  expect(await send(marked("coordination.k8s.io/v1", "Lease"))).toBe("");
});

test("a plugin that names Nodes gets them, but its outage does not block them", async () => {
  const node = { apiVersion: "v1", kind: "Node", metadata: { name: "a" } };
  const labels = async () =>
    JSON.parse((await kubectl("create --dry-run=server -o json -f -", node)).stdout).metadata.labels;
  await until("the label", async () => (await labels()).zone === "a");

  expect(await postern.stop("SIGINT")).toBe(0);

  expect(await labels()).toBeUndefined();
  expect((await kubectl("create configmap late")).stderr).toContain("failed calling webhook");
});
