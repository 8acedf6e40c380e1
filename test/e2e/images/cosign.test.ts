// Images that real cosign signed, in a real registry, are judged in `check`, behind an API server and on workerd.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { createAdmission, createApp } from "../../../src/index.ts";
import { verifyImages } from "../../../src/plugins/index.ts";
import { admitThrough } from "../../../src/testing/index.ts";
import { startRegistry } from "../../plugins/images/registry.ts";
import { startApiServer } from "../../support/api-server.ts";
import { projectFrom } from "../../support/built-package.ts";
import { makeCertificate } from "../../support/certificates.ts";
import { call } from "../../support/https.ts";
import { pod, resourceRule } from "../../support/objects.ts";
import { freePorts, run, startProcess, until } from "../../support/processes.ts";
import { program } from "../../support/programs.ts";
import { serveWebhook } from "../../support/webhook.ts";
import { startWorkerd } from "../../support/workerd.ts";
import { startSigstore } from "./sigstore.ts";

const CASES = [
  { name: "tag", want: "@sha256:" },
  { name: "bundle", want: "@sha256:" },
  { name: "unsigned", want: "it is not signed" },
  { name: "stranger", want: "not made with a trusted key" },
  { name: "copied", want: "made for another digest" },
];

const project = await projectFrom();
const [port] = await freePorts(1);
const host = `127.0.0.1:${port}`;
const registry = startProcess(program("crane"), ["registry", "serve", "--address", host]);
const podOf = (name, at = host) => pod({ containers: [{ name: "app", image: `${at}/shop/${name}:1` }] }, { name });
const write = (file, content) =>
  writeFileSync(join(project.folder, file), typeof content === "string" ? content : JSON.stringify(content));
const configure = (options) =>
  write("postern.yaml", { version: 1, allowAnonymous: true, plugins: [{ use: "verify-images", options }] });
let rules;

async function tool(name, ...args) {
  const env = { ...process.env, HOME: project.folder, COSIGN_PASSWORD: "" };
  const { code, stdout, stderr } = await run(program(name), args, { cwd: project.folder, env });
  expect(code, stderr).toBe(0);
  return stdout.trim();
}

/** With no transparency log, so that cosign calls nothing but the registry. */
const cosign = (verb, key, ...args) =>
  tool("cosign", verb, `--key=${key}.key`, "--yes", "--use-signing-config=false", "--tlog-upload=false", ...args);

beforeAll(async () => {
  await until("the registry", () => fetch(`http://${host}/v2/`));
  const pushed: Record<string, string> = {};
  for (const { name } of CASES) {
    write(name, name);
    await run("tar", ["-cf", "layer.tar", name], { cwd: project.folder });
    pushed[name] = await tool("crane", "append", "--oci-empty-base", "-f", "layer.tar", "-t", `${host}/shop/${name}:1`);
  }
  for (const key of ["ours", "theirs"]) await tool("cosign", "generate-key-pair", `--output-key-prefix=${key}`);
  write("scan.json", { critical: 0 });
  const scan = ["--type=https://example.com/scan", "--predicate=scan.json"];
  for (const [name, flags] of [
    ["tag", ["--new-bundle-format=false"]],
    ["bundle", []],
  ] as const) {
    await cosign("sign", "ours", ...flags, pushed[name]);
    await cosign("attest", "ours", ...flags, ...scan, pushed[name]);
  }
  await cosign("sign", "theirs", pushed.stranger);
  const signatureOf = (name) => `${pushed[name].replace("@sha256:", ":sha256-")}.sig`;
  await tool("crane", "copy", signatureOf("tag"), signatureOf("copied"));

  const attestations = [{ predicateType: "https://example.com/scan", condition: "predicate.critical == 0" }];
  rules = [
    { images: [`${host}/shop/*`], publicKeys: [readFileSync(join(project.folder, "ours.pub"), "utf8")], attestations },
  ];
});

afterAll(async () => {
  await registry.stop();
  project.remove();
});

const RUNTIMES = { node: [process.execPath], deno: [program("deno"), "run", "--allow-all"], bun: [program("bun")] };

async function check(runtime, pods) {
  write("pods.json", { apiVersion: "v1", kind: "List", items: pods });
  const [command, ...flags] = RUNTIMES[runtime];
  const { stdout, stderr } = await run(command, [...flags, project.bin, "check", "-o", "json", "--diff", "pods.json"], {
    cwd: project.folder,
  });
  return { results: stdout && JSON.parse(stdout).results, stderr };
}

describe.each(Object.keys(RUNTIMES))("check on %s", (runtime) => {
  test("with a key", async () => {
    configure({ rules: [{ ...rules[0], publicKeys: [{ file: "ours.pub" }] }] });
    const { results, stderr } = await check(
      runtime,
      CASES.map(({ name }) => podOf(name)),
    );
    expect(
      results.map(({ verdict }) => verdict),
      stderr,
    ).toEqual(["admitted", "admitted", "denied", "denied", "denied"]);
    for (const [index, { want }] of CASES.entries()) expect(JSON.stringify(results[index])).toContain(want);
  });

  test("keyless", async () => {
    const [sigstore, mock] = await Promise.all([startSigstore(), startRegistry()]);
    const signer = { subject: "https://git.example/shop", issuer: "https://tokens.example" };
    for (const format of ["tag", "bundle"])
      await sigstore.sign(format, mock, `shop/${format}`, mock.push(`shop/${format}`), signer);
    configure({ rules: [{ images: [`${mock.host}/*`], identities: [signer] }], trustedRoot: sigstore.trustedRoot });
    const { results, stderr } = await check(runtime, [podOf("tag", mock.host), podOf("bundle", mock.host)]).finally(
      mock.close,
    );
    const admitted = { verdict: "admitted", findings: [] };
    if (runtime === "deno") expect(stderr).toContain("this runtime cannot run");
    else expect(results, stderr).toMatchObject([admitted, admitted]);
  });
});

test("behind an API server", async () => {
  const server = await startApiServer();
  const app = createApp(await createAdmission({ plugins: [verifyImages({ rules })] }));
  const webhook = await serveWebhook(server, app, [resourceRule(["pods", "configmaps"])]);
  try {
    for (const { name, want } of CASES) {
      const { body } = await server.request("POST", "/api/v1/namespaces/default/pods", podOf(name));
      expect(body.message ?? body.spec.containers[0].image).toContain(want);
    }
  } finally {
    await webhook.close();
    await server.stop();
  }
});

describe("on workerd", async () => {
  const certificate = await makeCertificate();
  write(
    "worker.js",
    'import { createWorker } from "postern/worker";\nimport bundle from "./postern.bundle.js";\nexport default createWorker(bundle);',
  );

  async function withWorker(options, use) {
    configure(options);
    await project.postern(["bundle"]);
    const workerd = await startWorkerd(project.folder, { certificate });
    const handler = async (request) => {
      const init = { ca: certificate.ca, method: "POST", body: await request.text() };
      const { status, text } = await call(workerd.port, new URL(request.url).pathname, init);
      return new Response(text, { status });
    };
    await use(handler, workerd).finally(workerd.stop);
  }

  test("with a key", () =>
    withWorker({ rules }, async (handler) => {
      // Twice at once, so that one request waits on a visit that another began.
      const sent = [...CASES, ...CASES];
      const results: any[] = await Promise.all(sent.map(({ name }) => admitThrough(handler, { object: podOf(name) })));
      for (const [index, { want }] of sent.entries()) {
        expect(results[index].status?.message ?? results[index].object.spec.containers[0].image).toContain(want);
      }
    }));

  test("keyless is refused at load", async () => {
    const { trustedRoot } = await startSigstore();
    const keyless = { rules: [{ images: ["*"], identities: [{ issuer: "a", subject: "b" }] }], trustedRoot };
    await withWorker(keyless, (_, workerd) =>
      until("the refusal", () => workerd.output().includes("this runtime cannot run"), 10_000),
    );
  });
});
