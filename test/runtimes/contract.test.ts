import { once } from "node:events";
import { Agent } from "node:https";
import { connect as connectPlain } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "node:tls";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { reviewOf } from "../../src/testing/index.ts";
import { projectFrom } from "../support/built-package.ts";
import { writeCertificate } from "../support/certificates.ts";
import { call } from "../support/https.ts";
import { startProcess, until } from "../support/processes.ts";
import { program } from "../support/programs.ts";
import { startWorkerd } from "../support/workerd.ts";
import { denoPermissions, RUNTIMES } from "./runtimes.ts";

const VARIABLES = {
  EAST_TOKEN: "east-now-0123456789",
  EAST_NEXT_TOKEN: "east-next-0123456789",
  WEST_PATH: "west-path-0123456789",
};
const project = await projectFrom("test/runtimes/fixtures/clusters");
const certificate = await writeCertificate(project.folder);
const { ca } = certificate;
afterAll(project.remove);

const ON_DENO = [
  program("deno"),
  "run",
  "--unstable-net",
  ...denoPermissions("127.0.0.1", Object.keys(VARIABLES)),
  "npm:postern",
];

async function startServe([binary, ...flags]: string[]) {
  const args = ["serve", "--host=127.0.0.1", "--port=0", "--tls-cert=tls.crt", "--tls-key=tls.key"];
  const env = { ...process.env, ...VARIABLES };
  const server = startProcess(binary, [...flags, ...args], { cwd: project.folder, env });
  const port = await until("a port", () => !server.running() || /127\.0\.0\.1:(\d+)/.exec(server.output())?.[1]);
  if (!server.running()) throw new Error(server.output());
  return { ...server, port: Number(port) };
}

async function startWorker() {
  await project.postern(["bundle"]);
  return startWorkerd(project.folder, { certificate, variables: VARIABLES });
}

const pod = (image = "web:1") => ({
  apiVersion: "v1",
  kind: "Pod",
  metadata: { name: "web" },
  spec: { containers: [{ name: "web", image }] },
});
const secret = (name) => ({ apiVersion: "v1", kind: "Secret", metadata: { name }, data: { key: "c3dvcmRmaXNo" } });
const configMap = (value) => ({ apiVersion: "v1", kind: "ConfigMap", metadata: { name: "a" }, data: { value } });

describe.each([
  ...RUNTIMES.map(({ name, command }) => ({
    name,
    start: () => startServe(name === "Deno" ? ON_DENO : [...command, project.bin]),
  })),
  { name: "workerd", start: startWorker },
])("$name", ({ name, start }) => {
  const agent = new Agent({ keepAlive: true });
  let server;
  beforeAll(async () => {
    server = await start();
  });
  afterAll(() => {
    agent.destroy();
    return server?.stop();
  });

  const post = (path, body, headers = {}) => call(server.port, path, { ca, agent, body, headers });
  const east = (route, body, headers = {}) =>
    post(`/clusters/east/${route}`, body, { authorization: "Bearer east-now-0123456789", ...headers });
  const west = (route, body) => post(`/clusters/west/west-path-0123456789/${route}`, body);

  /** Sends a head and the start of a body, and resolves to the start of the answer. */
  async function begin(headers, bodyStart) {
    const socket = connect({ host: "127.0.0.1", port: server.port, ca }).on("error", () => {});
    onTestFinished(() => void socket.destroy());
    socket.write(
      `POST /clusters/east/validate HTTP/1.1\r\nHost: localhost\r\n${headers.join("\r\n")}\r\n\r\n${bodyStart}`,
    );
    return String(await once(socket, "data"));
  }

  test.each(["/healthz", "/readyz"])("answers %s", async (path) => {
    expect(await call(server.port, path, { ca })).toMatchObject({ status: 200, text: "ok" });
  });

  test("keeps the clusters' names off its port", async () => {
    expect((await call(server.port, "/metrics", { ca })).status).toBe(404);
  });

  test.each([
    { ask: east, want: { region: "east", version: "1.37" } },
    { ask: west, want: { region: "nowhere", version: "1.31" } },
  ])("mutates by each cluster's own options and pack: $want.region", async ({ ask, want }) => {
    const review = reviewOf(pod());

    const { response } = (await ask("mutate?timeout=10s", review)).json;

    expect(response).toMatchObject({ uid: review.request.uid, allowed: true, patchType: "JSONPatch" });
    expect(JSON.parse(atob(response.patch))).toEqual([{ op: "add", path: "/metadata/labels", value: want }]);
  });

  test("denies by a policy, and logs the request's uid", async () => {
    const review = reviewOf(pod("web:latest"));

    const { status, json } = await east("validate", review);

    expect(status).toBe(200);
    expect(json.response).toMatchObject({
      allowed: false,
      status: { message: expect.stringContaining("pin the image") },
    });
    const line = await until("the log", () => server.output().match(`{.*${review.request.uid}.*}`)?.[0]);
    expect(JSON.parse(line)).toMatchObject({ message: "denied", cluster: "east", by: "no-latest", name: "web" });
  });

  test("only warns where the policy's mode says so", async () => {
    const { response } = (await west("validate", reviewOf(pod("web:latest")))).json;

    expect(response).toMatchObject({ allowed: true, warnings: [expect.stringContaining("pin the image")] });
  });

  test("runs the whole pipeline on /admit, and keeps an int64 exact", async () => {
    const spec = '{"terminationGracePeriodSeconds":9007199254740993,"containers":[{"name":"web","image":"web:1"}]}';

    const { text, json } = await east(
      "admit",
      `{"object":{"apiVersion":"v1","kind":"Pod","metadata":{"name":"web"},"spec":${spec}}}`,
    );

    expect(json).toMatchObject({ allowed: true, object: { spec: { restartPolicy: "Always" } } });
    expect(text).toContain('"terminationGracePeriodSeconds":9007199254740993');
  });

  test.each([{}, { "transfer-encoding": "chunked" }])("reads a large body of wide characters: %o", async (headers) => {
    const value = "é€😀".repeat(100_000);

    const { json } = await east("admit", { object: configMap(value) }, headers);

    expect(json.object.data.value === value).toBe(true);
  });

  test("takes either token during a rotation", async () => {
    expect((await east("validate", reviewOf(pod()), { authorization: "Bearer east-next-0123456789" })).status).toBe(
      200,
    );
  });

  test.each([
    { path: "/clusters/east/validate", token: "wrong" },
    { path: "/clusters/west/validate", token: "east-now-0123456789" },
    { path: "/clusters/east/west-path-0123456789/validate", token: "" },
    { path: "/clusters/north/validate", token: "east-now-0123456789" },
  ])("refuses $token on $path as it refuses no credentials", async ({ path, token }) => {
    const send = (to, headers) => call(server.port, to, { ca, body: "{}", headers });
    const { text } = await send("/clusters/east/validate", {});

    expect(await send(path, { authorization: `Bearer ${token}` })).toMatchObject({ status: 401, text });
  });

  test.each([
    { why: "a wrong token", headers: ["Authorization: Bearer wrong", "Content-Length: 100"], body: "{", code: 401 },
    { why: "a length past the limit", headers: ["Content-Length: 2000001"], body: "{", code: 413 },
    {
      why: "chunks past the limit",
      headers: ["Transfer-Encoding: chunked"],
      body: `200000\r\n${" ".repeat(0x200000)}\r\n`,
      code: 413,
    },
    { why: "a stalled upload", headers: ["Content-Length: 100"], body: "{", code: 408 },
  ])("answers $why with $code before the body ends", async ({ headers, body, code }) => {
    const token = code === 401 ? [] : ["Authorization: Bearer east-now-0123456789"];

    expect(await begin([...token, ...headers], body)).toContain(`HTTP/1.1 ${code}`);

    expect((await east("validate", reviewOf(pod()))).json.response.allowed).toBe(true);
  });

  test.each(["{", "[]", "[".repeat(5000)])("gives a Status for the malformed body %#", async (body) => {
    expect(await east("validate", body)).toMatchObject({ status: 400, json: { kind: "Status", code: 400 } });
  });

  test("names a plugin that overruns the caller's time", async () => {
    const { response } = (await east("validate?timeout=1s", reviewOf(secret("hangs")))).json;

    expect(response).toMatchObject({ allowed: false, status: { message: expect.stringContaining("unruly") } });
  });

  test("logs a failure on a Secret without its content", async () => {
    const review = reviewOf(secret("throws"));

    await east("validate", review);

    await until("the log", () => server.output().includes(review.request.uid));
    expect(server.output()).not.toContain("c3dvcmRmaXNo");
  });

  test("answers concurrent calls each with its own uid", async () => {
    const reviews = Array.from({ length: 50 }, () => reviewOf(pod()));

    const answers = await Promise.all(reviews.map((review, index) => (index % 2 ? east : west)("mutate", review)));

    expect(answers.map(({ json }) => json.response.uid)).toEqual(reviews.map(({ request }) => request.uid));
  });

  test("gives back the places of requests that are reset", async () => {
    const body = JSON.stringify(reviewOf(secret("hangs")));
    const head = `Authorization: Bearer ${VARIABLES.EAST_TOKEN}\r\nContent-Length: ${body.length}\r\n\r\n`;
    const resets = [];
    // More than the cluster's share of maxRequestsInFlight, both while they upload and while they are judged.
    for (const sent of ["{", body].flatMap((text) => Array(70).fill(text))) {
      const plain = connectPlain(server.port, "127.0.0.1").on("error", () => {});
      const socket = connect({ socket: plain, host: "127.0.0.1", ca }).on("error", () => {});
      socket.write(`POST /clusters/east/validate?timeout=2s HTTP/1.1\r\nHost: localhost\r\n${head}${sent}`);
      await once(socket, "secureConnect");
      resets.push(sleep(200).then(() => plain.resetAndDestroy()));
    }
    await Promise.all(resets);

    await until("a place", async () => (await east("validate", reviewOf(pod()))).status === 200, 15_000);
  });

  if (name === "workerd") return;
  test("outlives a plugin's throws in a timer, a promise and an abort listener, and logs no value", async () => {
    await east("validate?timeout=1s", reviewOf(secret("strays")));

    await until("the log", () => server.output().match(/nothing caught.*plugins\.ts:\d+/g)?.length === 3);
    expect((await east("validate", reviewOf(pod()))).status).toBe(200);
    expect(server.output()).not.toContain("c3dvcmRmaXNo");
  });

  test("on SIGTERM turns unready, keeps answering, and exits with 0", async () => {
    const exit = server.stop("SIGTERM");
    await until("the signal", () => server.output().includes("stopping"));

    const [ready, answer] = await Promise.all([
      call(server.port, "/readyz", { ca, agent }),
      east("validate", reviewOf(pod())),
    ]);

    expect(ready.status).toBe(503);
    expect(answer).toMatchObject({ status: 200, headers: { connection: "close" } });
    expect(await exit).toBe(0);
  });
});
