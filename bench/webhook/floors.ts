// `postern serve` beside bare Hono on the same runtime, over HTTP/1.1 and TLS.
import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { writeCertificate } from "../../test/support/certificates.ts";
import { call } from "../../test/support/https.ts";
import { type Background, freePorts, startProcess } from "../../test/support/processes.ts";
import { program } from "../../test/support/programs.ts";
import { type Figure, ratio } from "../figure.ts";
import { cpuOfProcess, megabytes, microseconds, milliseconds, residentMb } from "../measure.ts";
import { fullReview } from "./review.ts";

const ROUNDS = 5;
const WARM_UP = { requests: 10_000, mostRounds: 10 };
const ROUTES = ["validate", "mutate"] as const;
const RUNTIMES = {
  Node: { command: () => [process.execPath], validate: 1.25, mutate: 1.5, memory: 1.2, start: 1.5 },
  Deno: { command: () => [program("deno"), "run", "-A"], validate: 1.4, mutate: 2, memory: 1.5, start: undefined },
  "Deno with a small heap": {
    command: () => [program("deno"), "run", "-A", "--v8-flags=--max-semi-space-size=2,--no-maglev"],
    validate: 1.4,
    mutate: 2,
    memory: 1.5,
    start: undefined,
  },
  Bun: { command: () => [program("bun")], validate: 1.4, mutate: 2, memory: 1.5, start: undefined },
};

type Running = Background & { port: number; firstMs: number };

export async function* floors(scratch: string): AsyncGenerator<Figure> {
  const { ca, certFile, keyFile } = await writeCertificate(scratch);
  const body = await fullReview();
  const script = join(scratch, "post.lua");
  writeFileSync(script, `wrk.method, wrk.body = "POST", [==[${body}]==]`);
  const serve = ["dist/postern.js", "serve", "--resources=bench/webhook/policies.yaml", "--host=127.0.0.1"];
  const sides = [
    (port: number) => [...serve, `--port=${port}`, `--tls-cert=${certFile}`, `--tls-key=${keyFile}`],
    (port: number) => ["bench/webhook/floor.js", String(port), certFile, keyFile],
  ];

  for (const [name, targets] of Object.entries(RUNTIMES)) {
    const launch = (side: (typeof sides)[number]) => start(targets.command(), side, ca, body);
    if (targets.start) {
      const firstMs = await bestOf(sides, async (side) => {
        const server = await launch(side);
        await server.stop();
        return server.firstMs;
      });
      yield ratio(`${name}: first answer, against the floor`, targets.start, firstMs, milliseconds);
    }

    // On a first run Deno analyses every module of a checkout, in 65 MB, as it never does for an installed package.
    await (await launch(sides[0])).stop();
    const servers = [await launch(sides[0]), await launch(sides[1])];
    try {
      const { json } = await call(servers[0].port, "/mutate", { ca, body });
      if (!json.response.patch) throw new Error(`the benchmark's Pod was not changed: ${JSON.stringify(json)}`);
      for (const route of ROUTES) await Promise.all(servers.map((server) => warmUp(server, route, script)));
      for (const route of ROUTES) {
        const cpu = await bestOf(servers, async (server) => (await load(server, route, script)).cpu);
        yield ratio(`${name}: /${route}, against the floor`, targets[route], cpu, microseconds);
      }
      const resident = [];
      for (const server of servers) {
        await load(server, "mutate", script);
        resident.push(residentMb(server.pid));
      }
      yield ratio(`${name}: memory under load, against the floor`, targets.memory, resident, megabytes);
    } finally {
      await Promise.all(servers.map((server) => server.stop()));
    }
  }
}

/** The sides take turns. A busy machine, or code that is not yet optimised, only ever makes a round worse. */
async function bestOf<Side>(sides: Side[], measure: (side: Side) => Promise<number>): Promise<number[]> {
  const best = sides.map(() => Number.POSITIVE_INFINITY);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [at, side] of sides.entries()) best[at] = Math.min(best[at], await measure(side));
  }
  return best;
}

async function start(
  [runtime, ...flags]: string[],
  argsFor: (port: number) => string[],
  ca: string,
  body: string,
): Promise<Running> {
  const [port] = await freePorts(1);
  const started = performance.now();
  const child = startProcess(runtime, [...flags, ...argsFor(port)], {
    env: { ...process.env, DENO_NO_UPDATE_CHECK: "1", DO_NOT_TRACK: "1" },
  });
  while (child.running()) {
    const answer = await call(port, "/validate", { ca, body }).catch(() => sleep(5));
    if (answer?.json?.response?.allowed) return { ...child, port, firstMs: performance.now() - started };
    if (answer) throw new Error(`the benchmark's Pod was denied: ${answer.text}`);
  }
  throw new Error(child.output());
}

/** By count, since code is optimised only after so many calls. */
async function warmUp(server: Running, route: string, script: string): Promise<void> {
  for (let round = 0, done = 0; round < WARM_UP.mostRounds && done < WARM_UP.requests; round++) {
    done += (await load(server, route, script)).requests;
  }
}

/** `cpu` is in microseconds for one request. */
async function load({ pid, port }: Running, route: string, script: string) {
  const args = ["-t1", "-c16", "-d2s", "--timeout=10s", "-s", script, `https://127.0.0.1:${port}/${route}`];
  const before = cpuOfProcess(pid);
  const { stdout } = await promisify(execFile)(program("wrk"), args);
  if (/Non-2xx|Socket errors/.test(stdout)) throw new Error(`requests failed under load:\n${stdout}`);
  const requests = Number(/(\d+) requests in/.exec(stdout)?.[1]);
  return { requests, cpu: (cpuOfProcess(pid) - before) / requests };
}
