// `postern api` beside kube-apiserver with etcd. Both get the same calls, over HTTP/1.1 and TLS.
import { existsSync, readFileSync } from "node:fs";
import { Agent } from "node:https";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createApiServer } from "postern/api";
import { type ApiServer, requester, startApiServer } from "../test/support/api-server.ts";
import { startProcess } from "../test/support/processes.ts";
import { type Figure, ratio } from "./figure.ts";
import { cpuOfBoth, cpuOfProcess, megabytes, microseconds, milliseconds, residentMb } from "./measure.ts";
import { pod } from "./workload.ts";

const ROUNDS = 5;
const WARM_UP = 10_000;
const PODS = "/api/v1/namespaces/default/pods";
const APPLY = { "content-type": "application/apply-patch+yaml" };

interface Target {
  readonly request: ApiServer["request"];
  readonly pids: readonly number[];
}

export async function* apiInMemory(scratch: string): AsyncGenerator<Figure> {
  const started = performance.now();
  const server = await startApiServer();
  const startMs = performance.now() - started;
  const theirs: Target = { request: server.request, pids: [server.pid(), server.etcdPid] };
  let ours = await startCommand(join(scratch, "kubeconfig"));
  try {
    let firstMs = ours.firstMs;
    for (let round = 1; round < ROUNDS; round++) {
      await ours.stop();
      ours = await startCommand(join(scratch, "kubeconfig"));
      firstMs = Math.min(firstMs, ours.firstMs);
    }
    yield ratio("postern api to its first answer, against theirs", 1 / 6, [firstMs, startMs], milliseconds);
    yield ratio(
      "Another cluster in process, against their start",
      1 / 200,
      [await emptyClusterMs(), startMs],
      milliseconds,
    );

    const both = [ours, theirs];
    const create = (index: number): Call => ["POST", PODS, named(index)];
    yield await cpuRatio("API: one of the first 1,000 creates, against theirs", both, 200, create);
    const resident = both.map(({ pids }) => sum(pids.map(residentMb)));
    yield ratio("API: memory with 1,000 Pods, against theirs", 1 / 3, resident, megabytes);
    const apply = (index: number): Call => [
      "PATCH",
      `${PODS}/pod-${index}?fieldManager=bench`,
      named(index, { applied: "yes" }),
      APPLY,
    ];
    yield await cpuRatio("API: an apply, against theirs", both, 200, apply);
    yield await cpuRatio("API: a list of 500, against theirs", both, 30, () => ["GET", `${PODS}?limit=500`]);

    // V8 optimises code only after some thousands of calls, and the real server needs none.
    for (let left = WARM_UP; left > 0; left--) await ours.request("POST", `${PODS}?dryRun=All`, named(-left));
    yield await cpuRatio("API: a create once warm, against theirs", both, 200, (index) => create(1000 + index));
  } finally {
    await Promise.all([server.stop(), ours.stop()]);
  }

  const writes = await cpuOfBoth(await writerAmong(100_000), await writerAmong(1000));
  yield ratio("A write among 100,000 objects, against 1,000", 1.3, writes, microseconds);
}

type Call = Parameters<Target["request"]>;

/** The best of some rounds of `count` calls, which the two take in turns. */
async function cpuRatio(
  name: string,
  targets: Target[],
  count: number,
  callOf: (index: number) => Call,
): Promise<Figure> {
  const best = targets.map(() => Number.POSITIVE_INFINITY);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [at, { request, pids }] of targets.entries()) {
      const before = sum(pids.map(cpuOfProcess));
      for (let index = round * count; index < (round + 1) * count; index++) {
        const { status, body } = await request(...callOf(index));
        if (status >= 300) throw new Error(`${name}: ${body.message}`);
      }
      best[at] = Math.min(best[at] as number, (sum(pids.map(cpuOfProcess)) - before) / count);
    }
  }
  return ratio(name, 1 / 5, best, microseconds);
}

async function startCommand(kubeconfig: string): Promise<Target & { firstMs: number; stop(): Promise<unknown> }> {
  const started = performance.now();
  const args = ["dist/postern.js", "api", "--kubernetes-version=1.34", `--kubeconfig-out=${kubeconfig}`];
  const child = startProcess(process.execPath, args);
  while (!existsSync(kubeconfig)) {
    if (!child.running()) throw new Error(child.output());
    await sleep(2);
  }
  const {
    clusters: [{ cluster }],
    users: [{ user }],
  } = JSON.parse(readFileSync(kubeconfig, "utf8"));
  const agent = new Agent({ keepAlive: true });
  const request = requester({
    url: cluster.server,
    token: user.token,
    agent,
    readCa: () => atob(cluster["certificate-authority-data"]),
  });
  await request("GET", "/api/v1/namespaces/default");
  return { request, pids: [child.pid], firstMs: performance.now() - started, stop: () => child.stop("SIGTERM") };
}

/** The median time to make a cluster, get an answer from it and close it. */
async function emptyClusterMs(): Promise<number> {
  const times: number[] = [];
  while (times.length < 21) {
    const started = performance.now();
    const api = await createApiServer({ kubernetesVersion: "1.34" });
    await (await api.fetch(`https://cluster.example${PODS}`)).text();
    await api.close();
    times.push(performance.now() - started);
  }
  return times.sort((a, b) => a - b)[times.length >> 1] as number;
}

/** Each write changes another of `count` ConfigMaps in one namespace. */
async function writerAmong(count: number): Promise<() => Promise<void>> {
  const resources = Array.from({ length: count }, (_, index) => ({
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: { name: `map-${index}` },
  }));
  const api = await createApiServer({ kubernetesVersion: "1.34", resources });
  let writes = 0;
  return async () => {
    const name = `map-${(++writes * 7919) % count}`;
    const body = JSON.stringify({ metadata: { name }, data: { writes: String(writes) } });
    const response = await api.fetch(`https://cluster.example/api/v1/namespaces/default/configmaps/${name}`, {
      method: "PUT",
      body,
      headers: { "content-type": "application/json" },
    });
    if (!response.ok) throw new Error(await response.text());
  };
}

function named(index: number, labels: Record<string, string> = {}): object {
  const { metadata, ...rest } = pod();
  return { ...rest, metadata: { name: `pod-${index}`, labels: { ...metadata.labels, ...labels } } };
}

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
