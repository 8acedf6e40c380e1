import { appendFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { reviewOf } from "../../src/testing/index.ts";
import { projectFrom } from "../support/built-package.ts";
import { makeCertificate } from "../support/certificates.ts";
import { call } from "../support/https.ts";
import { until } from "../support/processes.ts";
import { startWorkerd, workerScript } from "../support/workerd.ts";

const project = await projectFrom("examples/worker", { packed: true });
afterAll(project.remove);
await project.postern(["bundle"], { PRODUCTION_TOKEN: "swordfish-0123456789" });
const script = await workerScript(project.folder);

test("is at most 200 kB gzipped", ({ annotate }) => {
  const { length } = gzipSync(script);

  expect(length).toBeLessThanOrEqual(200_000);
  return annotate(`${length} bytes gzipped`);
});

test("holds one pack", () => {
  expect(script.match(/kubernetesVersion\\?"?:\\?"1\.\d+/g)).toEqual([expect.stringContaining("1.34")]);
});

test.each([
  { what: "import of Node's", pattern: /["']node:/ },
  { what: "WebAssembly", pattern: /\bWebAssembly\b/ },
  { what: "generated code", pattern: /(?<![.\w])(eval|Function)\(/ },
  { what: "YAML parser", pattern: /tag:yaml\.org/ },
  { what: "engine that its policies do not need", pattern: /parseServiceAccount|K8sNativeValidation/ },
  { what: "secret", pattern: /swordfish-0123456789/ },
])("has no $what", ({ pattern }) => {
  expect(pattern.exec(script)?.[0]).toBeUndefined();
});

test("serves production in workerd while staging's secret is not yet set", async () => {
  const certificate = await makeCertificate();
  const workerd = await startWorkerd(project.folder, {
    certificate,
    variables: { PRODUCTION_TOKEN: "swordfish-0123456789" },
  });
  onTestFinished(() => void workerd.stop());
  const spec = { containers: [{ name: "web", image: "web:1" }] };
  const body = reviewOf({ apiVersion: "v1", kind: "Pod", metadata: { name: "web" }, spec });
  const post = (path, token) =>
    call(workerd.port, `/clusters/${path}`, {
      ca: certificate.ca,
      body,
      headers: { authorization: `Bearer ${token}` },
    });

  expect(atob((await post("production/mutate", "swordfish-0123456789")).json.response.patch)).toContain('"production"');
  expect((await post("production/validate", "swordfish-0123456789")).json.response.status.message).toContain(
    "its digest",
  );
  expect((await post("staging/validate", "undefined")).status).toBe(401);
  await until("the log", () => workerd.output().includes("STAGING_TOKEN is not set"));
});

test("gains the rules of the built-in kinds only with server.admit", async ({ annotate }) => {
  appendFileSync(`${project.folder}/postern.yaml`, "server: { admit: true }\n");
  await project.postern(["bundle"]);

  const { length } = gzipSync(await workerScript(project.folder));

  expect(length - gzipSync(script).length).toBeGreaterThan(30_000);
  await annotate(`${length} bytes gzipped`);
});
