// `postern serve` as the chart runs it: built, on Node 24, with its Node flags. Peak memory is read from /proc.
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { Agent } from "node:https";
import { connect } from "node:net";
import { join } from "node:path";
import { Readable } from "node:stream";
import { connect as connectTls } from "node:tls";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { reviewOf } from "../../src/testing/index.ts";
import { type InstalledProject, projectFrom } from "../support/built-package.ts";
import { writeCertificate } from "../support/certificates.ts";
import { environmentOf, renderChart } from "../support/chart.ts";
import { call } from "../support/https.ts";
import { type Background, freePorts, startProcess, until } from "../support/processes.ts";
import { program } from "../support/programs.ts";

const MAX_BODY_BYTES = 40_000_000;

// A hook that waits, as for a live read, keeps many parsed requests in memory at once.
const SLOW = `const wait = () => new Promise((resolve) => setTimeout(resolve, 200));
export default { name: "slow", mutate: wait, validate: wait };`;

let project: InstalledProject;
let deployment;
let postern: Background;
let port: number;
let ca: string;

beforeAll(async () => {
  deployment = (await renderChart({})).find(({ kind }) => kind === "Deployment");
  project = await projectFrom("examples/webhook");
  ({ ca } = await writeCertificate(project.folder));
  writeFileSync(join(project.folder, "slow.mjs"), SLOW);
});

afterAll(() => project?.remove());

async function serve(limits) {
  [port] = await freePorts(1);
  const server = { host: "127.0.0.1", port, tls: { cert: "tls.crt", key: "tls.key" }, limits };
  const config = { version: 1, resources: ["policies"], plugins: ["./team-label.ts", "./slow.mjs"], server };
  writeFileSync(join(project.folder, "postern.yaml"), JSON.stringify(config));
  postern = startProcess(program("node24"), [project.bin, "serve", "--config", "postern.yaml"], {
    cwd: project.folder,
    env: environmentOf(deployment),
  });
  await until("Postern", () => postern.output().includes("listening"));
  return () => postern.stop();
}

function podWith(image) {
  return { apiVersion: "v1", kind: "Pod", metadata: { name: "web" }, spec: { containers: [{ name: "web", image }] } };
}

const REVIEW = JSON.stringify(reviewOf(podWith("web:1")));
const withField = (json) => Buffer.from(REVIEW.replace('"object":{', `"object":{"extra":${json},`));
const fill = (unit, bytes) => unit.repeat((bytes - REVIEW.length - 100) / unit.length);
const times = (length, act) => Promise.all(Array.from({ length }, act));

// Sent whole, each body would be copied once for each connection.
function* chunksOf(bytes) {
  for (let at = 0; at < bytes.length; at += 65_536) yield bytes.subarray(at, at + 65_536);
}

/** "mutated", or else the HTTP status. */
async function outcomeOf(bytes = Buffer.from(REVIEW), agent: Agent | false = false) {
  const options = { ca, agent, body: Readable.from(chunksOf(bytes)), headers: { "content-length": bytes.length } };
  const answer = await call(port, "/mutate?timeout=30s", options);
  return answer.json.response?.patch ? "mutated" : answer.status;
}

async function metric(pattern) {
  const { text } = await call(port, "/metrics", { ca });
  return [...text.matchAll(new RegExp(`^${pattern} (\\d+)`, "gm"))].reduce((sum, [, value]) => sum + Number(value), 0);
}

async function expectUnharmed(annotate) {
  expect(postern.running(), postern.output().slice(-2000)).toBe(true);
  await until("nothing in flight", async () => (await metric("postern_in_flight_(?:bytes|requests)")) === 0);
  const { json } = await call(port, "/validate", { ca, body: reviewOf(podWith("web:latest")) });
  expect(json.response.status.message).toContain("pinned-images");
  expect(await outcomeOf()).toBe("mutated");

  const peakMiB = /VmHWM:\s+(\d+) kB/.exec(readFileSync(`/proc/${postern.pid}/status`, "utf8"))[1] / 1024;
  const { memory } = deployment.spec.template.spec.containers[0].resources.limits;
  expect(peakMiB).toBeLessThan(/^(\d+)Gi$/.exec(memory)[1] * 1024);
  await annotate(`peak so far: ${Math.round(peakMiB)} MiB`);
}

describe("connections", () => {
  beforeAll(() => serve({}));

  test("starts", ({ annotate }) => expectUnharmed(annotate));

  test("answers on 500 connections while 150 others stall, and ends those", async ({ annotate }) => {
    const stalledUpload = async (length) => {
      const socket = connectTls({ host: "127.0.0.1", port, ca });
      socket.write(`POST /mutate HTTP/1.1\r\nhost: postern\r\ncontent-length: ${length}\r\n\r\n{"kind":`);
      return (await socket.toArray()).join("").split("\r\n")[0];
    };
    const uploads = times(100, (_, index) => stalledUpload(index % 2 ? MAX_BODY_BYTES : REVIEW.length));
    const handshakes = times(50, () => once(connect(port, "127.0.0.1").resume(), "close"));
    await until("the uploads to begin", async () => (await metric("postern_in_flight_requests")) === 100);
    const agent = new Agent({ keepAlive: true, maxFreeSockets: 500 });
    const outcomes = [];

    // All 500 shaking hands at once could take a slow machine past the time limit for a handshake.
    for (const count of [100, 200, 300, 400, 500, 500]) {
      outcomes.push(...(await times(count, () => outcomeOf(undefined, agent))));
    }

    expect(Object.values(agent.freeSockets).flat()).toHaveLength(500);
    agent.destroy();
    expect(new Set(outcomes)).toEqual(new Set(["mutated"]));
    expect(new Set(await uploads)).toEqual(new Set(["HTTP/1.1 408 Request Timeout"]));
    await handshakes;
    await expectUnharmed(annotate);
  });

  test("judges deep nesting up to the limit, and refuses what is deeper", async ({ annotate }) => {
    const nested = (levels) => withField("[".repeat(levels) + "]".repeat(levels));

    const outcomes = await Promise.all([990, 1001, 1_000_000].map((levels) => outcomeOf(nested(levels))));

    expect(outcomes).toEqual(["mutated", 400, 400]);
    await expectUnharmed(annotate);
  });
});

describe("bursts", () => {
  // Time enough for a slow machine to send them.
  beforeAll(() => serve({ bodyTimeoutMs: 100_000 }));

  test.for([
    // One wide character doubles a text in memory, and an int64 has it parsed twice.
    { name: "12 bodies of 40 MB", count: 12, json: () => `[9007199254740993,"€${fill("x", MAX_BODY_BYTES)}"]` },
    { name: "100 bodies of 128 kB of empty objects", count: 100, json: () => `[${fill("{},", 128_000)}0]` },
    {
      name: "10 bodies of as many empty objects as are allowed",
      count: 10,
      json: () => `[${fill("{},", 1_790_000)}0]`,
    },
  ])("judges some of $name, and turns the rest away", async ({ count, json }, { annotate }) => {
    const body = withField(json());

    const outcomes = await times(count, () => outcomeOf(body));

    expect(new Set(outcomes)).toEqual(new Set(["mutated", 429]));
    await expectUnharmed(annotate);
  });
});
