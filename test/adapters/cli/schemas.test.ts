import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { packFromCluster } from "../../../adapters/cli/schemas/from-cluster.ts";
import { connect } from "../../../adapters/node/connect.ts";
import { failure } from "../../../src/kube/status.ts";
import { stringifyYaml } from "../../../src/yaml/write.ts";
import { folderWith, postern } from "../../support/cli.ts";
import { definitionOf, INTEGER, struct, widget } from "../../support/definitions.ts";
import { blocksOf } from "../../support/docs.ts";
import { fakeApiServer, reply } from "../../support/fake-api-server.ts";
import { configMap } from "../../support/objects.ts";
import { openApiDocument, tool } from "../../support/open-api.ts";

const crd = definitionOf(struct({ spec: { ...INTEGER, maximum: 5 } }));
const CONFIG = blocksOf("yaml", "# postern.yaml").find(({ name }) => name.startsWith("docs/reference/schemas.md")).code;
const FROM_CRDS = ["schemas", "--kubernetes-version", "1.34", "--resources", "crds"];
const FROM_OPEN_API = ["schemas", "--kubernetes-version", "1.35", "--openapi", "openapi"];
const packIn = (cwd: string) => readFileSync(join(cwd, "postern.schemas.json"), "utf8");

test("check judges by a pack with CRDs added", async () => {
  const cwd = folderWith({
    "crds/all.yaml": `${stringifyYaml(crd)}---\n${stringifyYaml(configMap())}`,
    "postern.yaml": CONFIG,
  });

  const { code, stdout } = await postern(FROM_CRDS, { cwd });

  expect([code, stdout]).toEqual([
    0,
    expect.stringMatching(/^Wrote postern.schemas.json: \d+ built-in and 1 custom kinds/),
  ]);
  const check = async (spec) => (await postern(["check", "-"], { cwd, stdin: stringifyYaml(widget({ spec })) })).code;
  expect([await check(5), await check(6)]).toEqual([0, 1]);
});

test("check judges by a pack from saved OpenAPI", async () => {
  const cwd = folderWith({
    "openapi/tools.json": openApiDocument(),
    "openapi/notes.yaml": "a: b",
    "postern.yaml": CONFIG,
  });
  expect((await postern(FROM_OPEN_API, { cwd })).stdout).toContain(
    "1 built-in and 1 custom kinds, for Kubernetes 1.35",
  );

  const { code, stdout } = await postern(["check", "-"], { cwd, stdin: stringifyYaml(tool("Gadget", { cuont: 1 })) });

  expect([code, stdout]).toEqual([1, expect.stringContaining("did you mean count?")]);
});

test.each([
  ["a BOM and CRLF", (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`],
  ["UTF-16, as PowerShell redirects it", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
])("files saved with %s give the same pack", async (_, saved) => {
  async function packFrom(save) {
    const [document, manifest] = [JSON.stringify(openApiDocument(), null, 2), stringifyYaml(crd)].map(save);
    const cwd = folderWith({ "openapi/tools.json": document, "crds/widget.yaml": manifest });
    await postern([...FROM_OPEN_API, "--resources", "crds"], { cwd });
    return packIn(cwd);
  }
  expect(await packFrom(saved)).toBe(await packFrom((text) => text));
});

test.each([
  ["no CRD", FROM_CRDS, { "crds/a.json": configMap() }, /crds: there is no CRD here/],
  ["a missing folder", FROM_CRDS, {}, /crds: /],
  [
    "a bad CRD",
    FROM_CRDS,
    { "crds/a.yaml": stringifyYaml(definitionOf({ type: "map" })) },
    /a\.yaml:\d+.*\.type: expected one of/,
  ],
  ["a version that is not shipped", FROM_CRDS.with(2, "1.99"), { "crds/a.json": crd }, /not for 1\.99/],
  [
    "another version of OpenAPI",
    FROM_OPEN_API,
    { "openapi/a.json": { swagger: "1.2" } },
    /a\.json: expected OpenAPI v3/,
  ],
  ["cut-off JSON", FROM_OPEN_API, { "openapi/a.json": '{"openapi": "3' }, /a\.json: .*JSON/],
  ["OpenAPI without kinds", FROM_OPEN_API, { "openapi/a.json": { openapi: "3.0.0" } }, /describes no Kubernetes kind/],
  ["OpenAPI without a version", ["schemas", "--openapi", "a.json"], {}, /needs --kubernetes-version/],
  ["a version and a cluster", ["schemas", "--kubernetes-version", "1.34", "--context", "a"], {}, /has its own version/],
  ["a folder to write to", [...FROM_CRDS, "--out", "crds"], { "crds/a.json": crd }, /crds: /],
])("refuses %s", async (_, args, files, message) => {
  const cwd = folderWith(files);
  expect(await postern(args, { cwd })).toMatchObject({ code: 2, stdout: "", stderr: expect.stringMatching(message) });
  expect(existsSync(join(cwd, "postern.schemas.json"))).toBe(false);
});

test.each([
  [{ format: 3 }, /postern\.schemas\.json: the schema pack has format 3.*compile the pack again/],
  [openApiDocument(), /postern\.schemas\.json: this is not a schema pack/],
  ['{"format": 1, "kinds": [', /postern\.schemas\.json: .*JSON/],
])("check refuses a pack that it cannot read: %#", async (pack, message) => {
  const files = { "postern.yaml": CONFIG, "postern.schemas.json": pack, "a.json": configMap() };
  expect(await postern(["check", "a.json"], { files })).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(message),
  });
});

describe("from a cluster", () => {
  async function compile(metricsCode: number) {
    const server = await fakeApiServer();
    const answers = {
      "/version": [200, { gitVersion: "v1.35.0" }],
      "/openapi/v3": [200, { paths: { version: {}, "apis/tools.example.com/v1": {}, "apis/metrics.k8s.io/v1": {} } }],
      "/openapi/v3/apis/tools.example.com/v1": [200, openApiDocument()],
      "/openapi/v3/apis/metrics.k8s.io/v1": [metricsCode, failure(metricsCode, "no metrics")],
    };
    server.intercept = ({ path }, response) => reply(response, ...(answers[path] ?? [403, failure(403, "forbidden")]));
    const config = {
      "current-context": "a",
      contexts: [{ name: "a", context: { cluster: "a" } }],
      clusters: [{ name: "a", cluster: { server: server.url } }],
    };
    const warnings: string[] = [];
    const connection = await connect({ kubeconfig: join(folderWith({ config }), "config") });
    return { pack: await packFromCluster(connection, (message) => warnings.push(message)), warnings };
  }

  test("an API that is down, and CRDs that may not be listed, draw warnings", async () => {
    const { pack, warnings } = await compile(503);
    expect(pack).toMatchObject({
      kinds: expect.arrayContaining([expect.objectContaining({ kind: "Gadget" })]),
      definitions: [{ spec: { names: { kind: "Gizmo" } } }],
    });
    expect(warnings).toEqual([
      expect.stringContaining("metrics.k8s.io/v1 is left out"),
      expect.stringContaining("may not list CRDs"),
    ]);
  });

  test("any other failure stops it", async () => {
    await expect(compile(404)).rejects.toThrow("no metrics");
  });
});
