import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createApiServer } from "../../../src/api/index.ts";
import type { Observer } from "../../../src/pipeline/events.ts";
import { webhookFetch } from "../../node/webhook-fetch.ts";
import { listenAsCluster } from "../../server/cluster.ts";
import { defineCommand, type Io } from "../command.ts";
import { inlineSparingly, keepHeapSmall } from "../engine-settings.ts";
import { portNumber, UsageError } from "../flags.ts";
import { describeNotice } from "../project/resources.ts";
import { SERVER_OPTIONS } from "../project/server-flags.ts";
import { CLUSTER_OPTION, openProject, PROJECT_OPTIONS, rethrowWithPlace } from "../project.ts";
import { stopSignal } from "../signals.ts";
import { printable } from "../terminal.ts";
import { runChild } from "./child.ts";
import { clearKubeconfig, removeKubeconfig, writeKubeconfig } from "./kubeconfig-file.ts";

export const command = defineCommand({
  description:
    "Serves a Kubernetes API from memory, on loopback, until it gets SIGTERM or SIGINT.\n" +
    "Given a command, it runs that with KUBECONFIG set, and exits with its code.",
  operands: "[-- COMMAND...]",
  options: {
    ...PROJECT_OPTIONS,
    ...CLUSTER_OPTION,
    "kubernetes-version": { value: "VERSION", help: "Such as 1.33, instead of the configuration's or the newest" },
    ...SERVER_OPTIONS,
    service: { value: "NAMESPACE/NAME=URL", multiple: true, help: "Where the webhook behind a Service listens" },
    workloads: { help: "Makes the Pods of Deployments and other workloads, and reports them ready" },
    "no-controllers": { help: "Collects no garbage, deletes no namespace, and runs no other default controller" },
    port: { value: "N", help: "The port to listen on; any that is free, unless given" },
    "kubeconfig-out": { value: "FILE", help: "Where the kubeconfig appears once the server is ready" },
  },
  examples: [
    { about: "Install a chart into a fresh cluster", command: "postern api -- helm install shop ./chart" },
    { about: "See that its Pods are admitted", command: "postern api --workloads -- helm install --wait shop ./chart" },
    {
      about: "Keep a cluster, with CRDs and policies",
      command: "postern api --resources cluster/ --kubeconfig-out kubeconfig",
    },
  ],
  async run(flags, operands, io): Promise<number> {
    const port = flags.port === undefined ? 0 : portNumber(flags.port);
    const services = Object.fromEntries(flags.service.map(serviceAndUrl));
    const named = flags["kubeconfig-out"] && resolve(io.cwd, flags["kubeconfig-out"]);
    if (named) await clearKubeconfig(named);
    const project = await openProject({ ...flags, kubernetesVersion: flags["kubernetes-version"] }, io.cwd);
    const options = {
      ...(await project.options(flags.cluster)),
      controllers: !flags["no-controllers"],
      workloads: flags.workloads,
      observe: printNotices(io),
      services,
      webhookFetch,
    };
    // Only in a process of its own.
    if (!io.signal) await Promise.all([keepHeapSmall(), inlineSparingly()]);
    const cluster = await listenAsCluster(await createApiServer(options).catch(rethrowWithPlace), port);

    const folder = mkdtempSync(join(tmpdir(), "postern-api-"));
    const file = named || join(folder, "kubeconfig");
    try {
      const stopped = operands.length === 0 && stopSignal(io);
      writeKubeconfig(file, cluster.kubeconfig);
      // kubectl keeps discovery for hours, by host and port, and would take another cluster's for this one's.
      if (!stopped) return await runChild(operands, { KUBECONFIG: file, KUBECACHEDIR: join(folder, "cache") }, io);
      io.stderr.write(`The API server is at ${cluster.url}. Ctrl-C stops it.\n`);
      io.stdout.write(`export KUBECONFIG='${file.replaceAll("'", "'\\''")}'\n`);
      await stopped;
      return 0;
    } finally {
      removeKubeconfig(file, cluster.kubeconfig);
      rmSync(folder, { recursive: true, force: true });
      await cluster.close();
    }
  },
});

function serviceAndUrl(flag: string): [service: string, url: string] {
  const [, service, url] = /^([^/=]+\/[^/=]+)=(https?:\/\/.+)$/.exec(flag) ?? [];
  if (service && url) return [service, url];
  throw new UsageError(`--service: expected a Service and a URL, such as shop/webhook=https://127.0.0.1:9443`);
}

/** Each load repeats its notices. */
function printNotices({ stderr }: Io): Observer {
  let last = new Set<string>();
  return (event) => {
    if (event.type !== "notice" || last.has(event.message)) return;
    if (last.size > 1000) last = new Set();
    last.add(event.message);
    stderr.write(`postern: ${printable(describeNotice(event))}\n`);
  };
}
