import { onTestFinished } from "vitest";
import { main } from "../../adapters/cli/main.ts";
import { reviewOf } from "../../src/testing/index.ts";
import { until } from "./processes.ts";

/** Runs `postern serve` on a free port, in this process, until the test ends. With TLS, give it a loopback host. */
export async function serveIn(cwd: string, args: string[] = [], env = {}) {
  const log: any[] = [];
  const stopping = new AbortController();
  let failure = "";
  const exit = main(["serve", "--port=0", ...args], {
    stdin: process.stdin,
    stdout: { write: (line) => log.push(JSON.parse(line)) },
    stderr: { write: (text) => (failure += text) },
    env,
    cwd,
    signal: stopping.signal,
  });
  const stop = () => {
    stopping.abort();
    return exit;
  };
  onTestFinished(async () => void (await stop()));

  const logged = (message: string) => until(message, () => log.find((line) => line.message.includes(message)));
  await until("serve", () => failure || log.some(({ message }) => message === "listening"));
  if (failure) throw new Error(failure);
  const { url, metricsPort } = await logged("listening");

  const post = (path: string, body: object, token?: string) =>
    fetch(url + path, {
      method: "POST",
      headers: { "content-type": "application/json", ...(token && { authorization: `Bearer ${token}` }) },
      body: JSON.stringify(body),
    });
  return {
    url,
    port: Number(new URL(url).port),
    metricsPort,
    log,
    logged,
    post,
    stop,
    /** The AdmissionResponse for an object. */
    validate: async (object: object, prefix = "") =>
      (await (await post(`${prefix}/validate`, reviewOf(object))).json()).response,
    metrics: async () => (await fetch(`${url}/metrics`)).text(),
  };
}
