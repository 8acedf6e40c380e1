import { execFileSync } from "node:child_process";

import { createAdmission, type KubeObject } from "postern";
import type { ApiServer } from "../test/support/api-server.ts";
import { until } from "../test/support/processes.ts";
import type { Figure } from "./figure.ts";
import { cpuOf, cpuOfProcess, microseconds } from "./measure.ts";
import { pod, policiesOn } from "./workload.ts";

const ROUNDS = 5;
const DRY_RUNS = 300;

const FIRST_VERDICT = `
  const started = performance.now();
  const { createAdmission } = await import("postern");
  const { allowed } = await (await createAdmission({ kubernetesVersion: "1.34" })).admit({ object: ${JSON.stringify(pod())} });
  console.log(allowed ? performance.now() - started : Number.NaN);`;

/** The same dry run of a Pod, by a real kube-apiserver and by `admit()`. */
export async function* againstApiServer(
  server: ApiServer,
  startMs: number,
  policies: KubeObject[],
): AsyncGenerator<Figure> {
  const fresh = () => Number(execFileSync(process.execPath, ["--input-type=module", "--eval", FIRST_VERDICT]));
  const firstMs = Math.min(...Array.from({ length: ROUNDS }, fresh));
  const detail = `${Math.round(firstMs)} ms against ${Math.round(startMs).toLocaleString("en")} ms`;
  yield {
    name: "Import to first verdict, against the server's start",
    value: firstMs / startMs,
    atMost: 1 / 30,
    unit: "×",
    detail,
  };

  yield await compare(server, "A Pod, against the server's dry run", 1 / 10, []);
  await install(server, policies);
  const count = policies.filter(({ kind }) => kind.endsWith("AdmissionPolicy")).length;
  yield await compare(server, `The same with ${count} policies`, 1 / 20, policies);
}

async function compare(server: ApiServer, name: string, atMost: number, resources: KubeObject[]): Promise<Figure> {
  const object = pod();
  const admission = await createAdmission({ kubernetesVersion: "1.34", resources });
  const admit = () => admission.admit({ object, dryRun: true });
  const [theirs, ours] = [await dryRun(server, object), await admit()];
  if ((theirs.status === 201) !== ours.allowed) {
    throw new Error(`the verdicts differ: ${JSON.stringify([theirs.body, ours])}`);
  }

  let serverCpu = Number.POSITIVE_INFINITY;
  for (let round = 0; round < ROUNDS; round++) {
    const before = cpuOfProcess(server.pid());
    for (let call = 0; call < DRY_RUNS; call++) await dryRun(server, object);
    serverCpu = Math.min(serverCpu, (cpuOfProcess(server.pid()) - before) / DRY_RUNS);
  }
  const cpu = await cpuOf(admit);
  return {
    name,
    value: cpu / serverCpu,
    atMost,
    unit: "×",
    detail: `${microseconds(cpu)} against ${microseconds(serverCpu)}`,
  };
}

/** The server loads policies once a second, so a last one that refuses a marked Pod shows when all are in force. */
async function install(server: ApiServer, policies: KubeObject[]): Promise<void> {
  const [marker, binding] = policiesOn("pods", 1);
  const isDefinition = ({ kind }: KubeObject) => kind === "CustomResourceDefinition";
  await server.apply(...policies.filter(isDefinition), marker);
  await server.apply(...policies, binding);
  const marked = { ...pod(), spec: { containers: [{ name: "marked", image: marker.metadata.name }] } };
  await until("the policies", async () => (await dryRun(server, marked)).status !== 201);
  await server.kubectl(["delete", "validatingadmissionpolicybinding", String(binding.metadata.name)]);
}

function dryRun(server: ApiServer, object: object) {
  return server.request("POST", "/api/v1/namespaces/default/pods?dryRun=All", object);
}
