import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { createWorker } from "../../../adapters/worker/index.ts";
import { reviewOf } from "../../../src/testing/index.ts";
import { folderWith, postern } from "../../support/cli.ts";
import { configMap, pod, validatingPolicy } from "../../support/objects.ts";

const callers = { tokens: [{ env: "TOKEN" }] };
const list = (...items) => ({ apiVersion: "v1", kind: "List", items });

async function bundle(config, files = {}) {
  const cwd = folderWith({ "postern.yaml": { version: 1, ...config }, ...files });
  const file = join(cwd, "postern.bundle.js");
  const result = await postern(["bundle"], { cwd, env: { TOKEN: "swordfish" } });
  return { ...result, file, text: existsSync(file) ? readFileSync(file, "utf8") : undefined };
}

async function workerFor(config, files = {}) {
  const { file, text } = await bundle(config, files);
  writeFileSync(file, text.replace('"postern/worker"', JSON.stringify(resolve("adapters/worker/index.ts"))));
  const worker = createWorker((await import(file)).default);
  return (path, body, variables: object = { TOKEN: "0123456789abcdef" }) => {
    const headers = { "content-type": "application/json", authorization: "Bearer 0123456789abcdef" };
    return worker.fetch(
      new Request(`https://postern.example${path}`, { method: "POST", headers, body: JSON.stringify(body) }),
      variables,
    );
  };
}

test("holds each pack once, a resource once for each form that it is stored in, and no credential", async () => {
  const clusters = {
    a: { callers },
    b: { callers, kubernetesVersion: "1.31" },
    c: { callers, modes: { PodSecurity: "warn" } },
  };

  const { stdout, text } = await bundle(
    { resources: ["a.json"], clusters },
    { "a.json": configMap({ key: "a-marker" }) },
  );

  expect(stdout).toContain("for Kubernetes 1.37, 1.31.");
  // 1.31 stores an empty creationTimestamp, and 1.37 does not.
  expect(text.match(/a-marker/g)).toHaveLength(2);
  expect(text).not.toContain("swordfish");
});

test("a Worker's start makes none of the user's plugins, and logs nothing", async () => {
  const log = vi.spyOn(console, "log");
  onTestFinished(() => log.mockRestore());
  const plugin = 'export default () => { console.log("made"); return { name: "mine", validate() {} }; };';
  const files = {
    "a.json": list(...validatingPolicy("a", { validations: [{ expression: "false" }] })),
    "a.js": plugin,
  };
  const post = await workerFor({ callers, resources: ["a.json"], plugins: [{ use: "./a.js" }] }, files);

  await new Promise((resolve) => setTimeout(resolve, 100));
  // `postern bundle` made it once, to check it.
  expect(log.mock.calls).toEqual([["made"]]);

  await post("/validate", reviewOf(pod()));
  expect(log.mock.calls.slice(0, 2)).toEqual([["made"], ["made"]]);
});

test("a policy sees its parameter with the server's defaults", async () => {
  const paramKind = { apiVersion: "v1", kind: "Pod" };
  const validations = [{ expression: "false", messageExpression: "params.spec.restartPolicy" }];
  const paramRef = { name: "web", parameterNotFoundAction: "Deny" };
  const files = { "a.json": list(pod(), ...validatingPolicy("a", { paramKind, validations }, { paramRef })) };
  const post = await workerFor({ callers, resources: ["a.json"] }, files);

  const { response } = await (await post("/validate", reviewOf(configMap()))).json();

  expect(response.status.message).toContain("Always");
});

test("follows the platform's secrets from call to call", async () => {
  const post = await workerFor({ callers });
  const review = reviewOf(configMap());

  expect((await post("/validate", review)).status).toBe(200);
  expect((await post("/validate", review, { TOKEN: "another-long-token" })).status).toBe(401);
});

test("offers /admit, with the rules of kinds, only when asked to", async () => {
  const request = { object: pod({ containers: [] }) };
  const [without, withAdmit] = [await workerFor({ callers }), await workerFor({ callers, server: { admit: true } })];

  expect((await without("/admit", request)).status).toBe(404);
  expect(await (await withAdmit("/admit", request)).json()).toMatchObject({ allowed: false, status: { code: 422 } });
});

test("a Worker refuses a bundle of another format", () => {
  expect(() => createWorker({ format: 0, contents: "{}", modules: [] })).toThrow(
    "run `postern bundle` from this release",
  );
});

const secret = { apiVersion: "v1", kind: "Secret", metadata: { name: "a" } };

test.each([
  { config: { callers: undefined }, want: "anyone can reach a Worker" },
  { config: { callers: { tokens: [{ file: "a" }] } }, want: "callers.tokens[0]: a Worker has no files" },
  { config: { callers: { clientNames: ["a"] } }, want: "not told of client certificates" },
  { config: { reader: { inCluster: true } }, want: "give server and token" },
  { config: { reader: { server: "https://a.example", ca: "a" } }, want: "takes no CA" },
  { config: { reader: { server: "https://user:password@a.example" } }, want: "reader.server: expected a URL" },
  { config: { resources: ["a.json"] }, files: { "a.json": list(secret) }, want: "never holds a Secret" },
  {
    config: { resources: ["a.json"] },
    files: { "a.json": list(...validatingPolicy("a", { validations: [{ expression: "1 +" }] })) },
    want: "a.json:",
  },
  {
    config: { plugins: ["./a.mjs"] },
    files: { "a.mjs": 'import "node:fs"; export default { name: "a", validate() {} }' },
    want: "a.mjs:1:8: a Worker has no node:fs",
  },
])("writes nothing: $want", async ({ config, files, want }) => {
  expect(await bundle({ callers, ...config }, files)).toMatchObject({
    code: 2,
    text: undefined,
    stderr: expect.stringContaining(want),
  });
});
