// The example Worker: its size, and what its start and its first request cost in workerd.
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { projectFrom } from "../../test/support/built-package.ts";
import { makeCertificate } from "../../test/support/certificates.ts";
import { call } from "../../test/support/https.ts";
import { startWorkerd, workerScript } from "../../test/support/workerd.ts";
import type { Figure } from "../figure.ts";
import { megabytes, residentMb } from "../measure.ts";
import { fullReview } from "./review.ts";

const ROUNDS = 5;
const TOKEN = "a-token-for-the-benchmark";

export async function* worker(): AsyncGenerator<Figure> {
  const project = await projectFrom("examples/worker");
  const size = async (name: string, atMost: number): Promise<Figure> => {
    await project.postern(["bundle"]);
    const value = gzipSync(await workerScript(project.folder)).length / 1000;
    return { name, value, atMost, unit: "kB", detail: "minified and gzipped" };
  };
  try {
    yield await size("The example Worker", 151);
    const body = await fullReview();
    const rounds = [];
    while (rounds.length < ROUNDS) rounds.push(await coldStart(project.folder, body));
    const [{ firstMs, startMs, resident }] = rounds.sort((a, b) => a.firstMs - b.firstMs);
    const detail = `after a start of ${Math.round(startMs)} ms; all of workerd holds ${megabytes(resident)}`;
    yield { name: "A Worker's first request, CPU", value: firstMs, atMost: 10, unit: "ms", detail };
    appendFileSync(join(project.folder, "postern.yaml"), "server: { admit: true }\n");
    yield await size("The example Worker, with /admit", 225);
  } finally {
    project.remove();
  }
}

async function coldStart(folder: string, body: string) {
  const certificate = await makeCertificate();
  const workerd = await startWorkerd(folder, { certificate, variables: { PRODUCTION_TOKEN: TOKEN }, isCold: true });
  // In nanoseconds, where /proc/PID/stat counts in steps of 10 ms.
  const cpuMs = () => Number(readFileSync(`/proc/${workerd.pid}/schedstat`, "utf8").split(" ")[0]) / 1e6;
  try {
    const startMs = cpuMs();
    const headers = { authorization: `Bearer ${TOKEN}` };
    const { json, text } = await call(workerd.port, "/clusters/production/mutate", {
      ca: certificate.ca,
      body,
      headers,
    });
    if (!json?.response?.patch) throw new Error(`the Worker did not change the Pod: ${text}`);
    return { startMs, firstMs: cpuMs() - startMs, resident: residentMb(workerd.pid) };
  } finally {
    await workerd.stop();
  }
}
