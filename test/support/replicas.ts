import { once } from "node:events";
import { mkdirSync, mkdtempSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "node:tls";
import { parseYaml } from "../../src/yaml/yaml.ts";
import type { ApiServer } from "./api-server.ts";
import { startBalancer } from "./balancer.ts";
import { type InstalledProject, projectFrom } from "./built-package.ts";
import { environmentOf, installChart } from "./chart.ts";
import { freePorts, startProcess, until } from "./processes.ts";
import { program } from "./programs.ts";

const IN_NAMESPACE = "/api/v1/namespaces/postern";
const ENDPOINT_LAG_MS = 500;

/**
 * Installs or upgrades the chart, and plays the parts that the test cluster lacks. As the kubelet, it mounts the
 * ConfigMaps and runs replicas, built and on the image's Node, under the chart's service account. As kube-proxy, it puts
 * the ready ones behind the Service.
 */
export async function deployChart(
  server: Pick<ApiServer, "kubeconfig" | "request" | "writeKubeconfig">,
  ownValues: object = {},
  installed?: Pick<InstalledProject, "folder" | "bin">,
) {
  const balancer = await startBalancer();
  const values = { ...ownValues, servicePort: balancer.port };
  const built = installed ? undefined : await projectFrom();
  const image = installed ?? built;
  const root = join(image.folder, "pod");
  const policies = join(root, "policies");
  const running = new Set<Awaited<ReturnType<typeof startReplica>>>();

  await installChart(server, values, "--reuse-values");
  const env = environmentOf((await server.request("GET", "/apis/apps/v1/namespaces/postern/deployments/postern")).body);
  const toBalancer = { type: "ExternalName", externalName: "127.0.0.1" };
  await server.request("PATCH", `${IN_NAMESPACE}/services/postern`, { spec: toBalancer });
  const { body: grant } = await server.request("POST", `${IN_NAMESPACE}/serviceaccounts/postern/token`, { spec: {} });
  const reader = { kubeconfig: server.writeKubeconfig({ token: grant.status.token }) };
  const filesOf = async (name) => (await server.request("GET", `${IN_NAMESPACE}/configmaps/${name}`)).body.data ?? {};
  const { "postern.yaml": configText, ...pluginFiles } = await filesOf("postern-config");
  mount(root, pluginFiles);
  mount(policies, await filesOf("postern-policies"));

  async function startReplica() {
    const [port, metricsPort] = await freePorts(2);
    const config: any = parseYaml(configText);
    Object.assign(config, { reader, resources: [policies] });
    Object.assign(config.server, { host: "127.0.0.1", port, metricsPort });
    const file = join(root, `postern-${port}.yaml`);
    writeFileSync(file, JSON.stringify(config));
    const child = startProcess(program("node24"), [image.bin, "serve", "--config", file], { env });
    const probe = (path) => fetch(`http://127.0.0.1:${metricsPort}${path}`);

    const replica = {
      log: child.output,
      metrics: async () => (await probe("/metrics")).text(),
      async certificate(): Promise<string> {
        const socket = connect({ host: "127.0.0.1", port, rejectUnauthorized: false });
        await once(socket, "secureConnect");
        const { fingerprint256 } = socket.getPeerCertificate();
        socket.destroy();
        return fingerprint256;
      },
      /** The Service learns of it only later, as in a cluster. Resolves to the exit code. */
      async stop(signal: NodeJS.Signals) {
        const exited = child.stop(signal);
        await sleep(ENDPOINT_LAG_MS);
        balancer.backends.delete(port);
        running.delete(replica);
        return exited;
      },
    };
    running.add(replica);
    await until("a replica to be ready", async () => !child.running() || (await probe("/readyz")).ok);
    if (!child.running()) throw new Error(`a replica exited:\n${child.output()}`);
    balancer.backends.add(port);
    return replica;
  }

  return {
    values,
    startReplica,
    replicas: () => [...running],
    setPolicies: (files: Record<string, string>) => mount(policies, files),
    async close() {
      await Promise.all([...running].map((replica) => replica.stop("SIGKILL")));
      balancer.close();
      built?.remove();
    },
  };
}

/** Lays files out as the kubelet does: behind one symbolic link, which a change swaps. */
function mount(directory: string, files: Record<string, string>): void {
  mkdirSync(directory, { recursive: true });
  const generation = mkdtempSync(join(directory, "..files-"));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(generation, name), text);
  const link = (target: string, name: string) => {
    symlinkSync(target, join(directory, "..link"));
    renameSync(join(directory, "..link"), join(directory, name));
  };
  link(basename(generation), "..data");
  for (const name of Object.keys(files)) link(join("..data", name), name);
}
