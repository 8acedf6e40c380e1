import { X509Certificate } from "node:crypto";
import { copyFileSync, mkdtempSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { listFiles } from "../../../adapters/cli/project/listing.ts";
import { placeOfResource, ResourceFiles } from "../../../adapters/cli/project/resources.ts";
import { reviewOf } from "../../../src/testing/index.ts";
import { makeCertificate, writeCertificate } from "../../support/certificates.ts";
import { folderWith } from "../../support/cli.ts";
import { call } from "../../support/https.ts";
import { configMap, validatingPolicy } from "../../support/objects.ts";
import { until } from "../../support/processes.ts";
import { serveIn } from "../../support/serve.ts";

const denying = (message, expression = "false") =>
  JSON.stringify({
    apiVersion: "v1",
    kind: "List",
    items: validatingPolicy("rule", { validations: [{ expression, message }] }),
  });
const messageFrom = async (server, prefix = "") => (await server.validate(configMap(), prefix)).status?.message;

/** As the kubelet does it: a new hidden folder, and then one rename of the link to it. */
function swapIn(folder, text) {
  const generation = mkdtempSync(join(folder, "..files-"));
  writeFileSync(join(generation, "rule.json"), text);
  symlinkSync(generation, join(folder, "..next"));
  renameSync(join(folder, "..next"), join(folder, "..data"));
}

test("follows a ConfigMap's symlink swap, and keeps the last good set through a broken one", async () => {
  const folder = folderWith();
  swapIn(folder, denying("first"));
  symlinkSync("..data/rule.json", join(folder, "rule.json"));
  const server = await serveIn(folder, ["--resources=."]);

  swapIn(folder, denying("broken", "1 +"));

  expect((await server.logged("kept the last good resources")).error).toMatch(/^rule.json:1:\d+: /);
  expect(await messageFrom(server)).toContain("first");
  expect(await server.metrics()).toContain('postern_reload_failing{subject="resources"} 1');

  swapIn(folder, denying("second"));

  await server.logged("reloaded the resources");
  expect(await messageFrom(server)).toContain("second");
  expect(await server.metrics()).toContain('postern_reload_failing{subject="resources"} 0');
});

test("drops the rules of a file that leaves a folder, and asks for a restart when postern.yaml changes", async () => {
  const folder = folderWith({ "postern.yaml": "version: 1\nresources: [rules]", "rules/a.json": denying("first") });
  const server = await serveIn(folder);

  rmSync(join(folder, "rules/a.json"));
  writeFileSync(join(folder, "postern.yaml"), "version: 1");

  await server.logged("reloaded the resources");
  await server.logged('lifted the policy "rule"');
  await server.logged("postern.yaml has changed: restart");
  expect((await server.validate(configMap())).allowed).toBe(true);
});

test.each(["", "\n", "# gone\n", "---\n", '{"apiVersion":"v1","kind":"List","items":[]}'])(
  "does not start with a file of %j",
  async (text) => {
    for (const path of [".", "a.yaml"]) {
      const started = serveIn(folderWith({ "a.yaml": text }), [`--resources=${path}`]);
      await expect(started).rejects.toThrow("a.yaml: the file holds no objects");
    }
  },
);

test.each(["\n", "error: You must be logged in\n"])(
  "keeps a policy whose file is overwritten with %j",
  async (text) => {
    const folder = folderWith({ "a.yaml": denying("first"), "values.yaml": "replicas: 2" });
    const server = await serveIn(folder, ["--resources=."]);

    writeFileSync(join(folder, "a.yaml"), text);

    expect((await server.logged("kept the last good resources")).error).toContain("a.yaml: the file holds no objects");
    expect(await messageFrom(server)).toContain("first");
  },
);

test("follows modes in postern.yaml, unless something else in it has changed too", async () => {
  const config = { version: 1, resources: ["a.json"] };
  const folder = folderWith({ "postern.yaml": config, "a.json": denying("first") });
  const server = await serveIn(folder);

  writeFileSync(join(folder, "postern.yaml"), JSON.stringify({ ...config, modes: { rule: "warn" } }));
  await server.logged("reloaded the resources");
  expect((await server.validate(configMap())).allowed).toBe(true);

  writeFileSync(join(folder, "postern.yaml"), JSON.stringify({ ...config, resources: [] }));
  await server.logged("restart to use it");
  expect((await server.validate(configMap())).allowed).toBe(true);
});

test("does not enforce a new policy whose mode has to wait for a restart", async () => {
  const config = { version: 1, resources: ["a.json"] };
  const folder = folderWith({ "postern.yaml": config, "a.json": configMap() });
  const server = await serveIn(folder);

  const changed = { ...config, modes: { rule: "audit" }, allowedHosts: ["registry.example"] };
  writeFileSync(join(folder, "postern.yaml"), JSON.stringify(changed));
  const policy = folderWith({ "a.json": denying("first") });
  copyFileSync(join(policy, "a.json"), join(folder, "a.json"));

  expect((await server.logged("kept the last good resources")).error).toContain("restart");
  expect((await server.validate(configMap())).allowed).toBe(true);
});

test("with many clusters, an exemption for one does not reach those that were like it", async () => {
  const configWith = (west) => ({
    version: 1,
    allowAnonymous: true,
    resources: ["a.json"],
    clusters: { east: {}, west },
  });
  const folder = folderWith({ "postern.yaml": configWith({}), "a.json": denying("first") });
  const server = await serveIn(folder);
  expect(await messageFrom(server, "/clusters/west")).toContain("first");

  const exemptions = [{ reason: "migration", names: ["settings"] }];
  writeFileSync(join(folder, "postern.yaml"), JSON.stringify(configWith({ exemptions })));

  await server.logged("reloaded the resources");
  expect(await messageFrom(server, "/clusters/west")).toBeUndefined();
  expect(await messageFrom(server, "/clusters/east")).toContain("first");
});

test("parses only the files whose text has changed", () => {
  const folder = folderWith({ "a.json": denying("a"), "b.json": denying("b"), "c.json": denying("c") });
  const files = new ResourceFiles(folder);
  const before = files.read(["."]);

  writeFileSync(join(folder, "a.json"), denying("changed"));
  rmSync(join(folder, "b.json"));
  writeFileSync(join(folder, "b.json"), denying("b"));
  files.refresh(new Map([[".", listFiles(".", folder)]]));

  expect(files.read(["."]).map((object) => before.includes(object))).toEqual([false, false, true, true, true, true]);
  expect(files.opened.map(({ input }) => input.name)).not.toContain("c.json");
});

test("parses only the documents that have changed, and knows where the others have moved", () => {
  const named = (name) => `apiVersion: v1\nkind: ConfigMap\nmetadata: { name: ${name} }\n`;
  const folder = folderWith({ "all.yaml": ["a", "b"].map(named).join("---\n") });
  const files = new ResourceFiles(folder);
  const before = files.read(["."]);

  writeFileSync(join(folder, "all.yaml"), ["new", "a", "changed"].map(named).join("---\n"));
  files.refresh(new Map([[".", listFiles(".", folder)]]));

  expect(files.read(["."]).map((object) => before.includes(object))).toEqual([false, true, false]);
  expect(placeOfResource(before[0])).toBe("all.yaml:5:1");
});

test("with many clusters, names a policy whose binding is removed", async () => {
  const config = { version: 1, allowAnonymous: true, clusters: { east: { resources: ["a.json"] } } };
  const folder = folderWith({ "postern.yaml": config, "a.json": denying("first") });
  const server = await serveIn(folder);

  writeFileSync(join(folder, "a.json"), JSON.stringify(JSON.parse(denying("first")).items[0]));

  expect(await server.logged("lifted the policy")).toMatchObject({ cluster: "east", policy: "rule" });
});

test("with many clusters, a broken file holds back only those that use it", async () => {
  const clusters = {
    east: { resources: ["east.json"] },
    west: { resources: ["west.json"] },
    idle: { resources: ["west.json"] },
  };
  const folder = folderWith({
    "postern.yaml": { version: 1, allowAnonymous: true, clusters },
    "east.json": denying("east one"),
    "west.json": denying("west one"),
  });
  const server = await serveIn(folder);
  expect(await messageFrom(server, "/clusters/west")).toContain("west one");

  writeFileSync(join(folder, "west.json"), denying("west two"));
  writeFileSync(join(folder, "east.json"), "{");

  expect((await server.logged("kept the last good resources")).error).toMatch(/^cluster east: east.json:/);
  expect(await messageFrom(server, "/clusters/east")).toContain("east one");
  expect(await messageFrom(server, "/clusters/west")).toContain("west two");
  expect(await messageFrom(server, "/clusters/idle")).toContain("west two");
});

test("serves a new certificate once its key has come too", async () => {
  const folder = folderWith();
  const [first, second] = [await writeCertificate(folder), await makeCertificate()];
  const server = await serveIn(folder, ["--host=127.0.0.1", "--tls-cert=tls.crt", "--tls-key=tls.key"]);
  const served = async () => (await call(server.port, "/healthz", { ca: [first.ca, second.ca] })).serial;

  writeFileSync(first.certFile, second.cert);

  await server.logged("kept the last good certificate");
  expect(await served()).toBe(new X509Certificate(first.cert).serialNumber);

  writeFileSync(first.keyFile, second.key);

  await server.logged("reloaded the certificate");
  expect(await served()).toBe(new X509Certificate(second.cert).serialNumber);
});

test("follows a token's file, and revokes a token whose file is deleted, emptied or too short", async () => {
  const names = ["rotated", "deleted", "emptied", "shortened", "kept"];
  const tokenOf = (name) => `the-token-that-is-${name}`;
  const folder = folderWith({
    "postern.yaml": { version: 1, callers: { tokens: names.map((file) => ({ file })) } },
    ...Object.fromEntries(names.map((name) => [name, `${tokenOf(name)}\r\n`])),
  });
  const server = await serveIn(folder);
  const statusFor = async (token) => (await server.post("/validate", reviewOf(configMap()), token)).status;
  const statuses = () => Promise.all(names.map(tokenOf).map(statusFor));
  expect(await statuses()).toEqual([200, 200, 200, 200, 200]);

  rmSync(join(folder, "deleted"));
  writeFileSync(join(folder, "emptied"), "\n");
  writeFileSync(join(folder, "shortened"), "short");
  writeFileSync(join(folder, "rotated"), tokenOf("new"));

  await until("the new token", async () => (await statusFor(tokenOf("new"))) === 200);
  expect(await statuses()).toEqual([401, 401, 401, 401, 200]);
  expect((await server.logged("revoked the credentials")).error).toContain("shortened is too short");
});
