import { resolve } from "node:path";
import { setTimeout } from "node:timers";
import { jsonLog } from "../../../src/config/log.ts";
import { defineCommand } from "../command.ts";
import { dropStartOnBun, keepHeapSmall } from "../engine-settings.ts";
import { portNumber, UsageError } from "../flags.ts";
import { openProject, PROJECT_OPTIONS } from "../project.ts";
import { stopSignal } from "../signals.ts";
import { startService } from "./service.ts";
import { catchStrays } from "./strays.ts";

const DEFAULT_DELAY_SECONDS = 5;
const SETTLING_MS = 200;

export const command = defineCommand({
  description:
    "Answers an API server's AdmissionReviews on /mutate and /validate, until it gets SIGTERM or SIGINT.\n" +
    "Changed resource files, certificates and token files take effect without a restart.",
  options: {
    ...PROJECT_OPTIONS,
    host: { value: "HOST", help: "The address to listen on; 0.0.0.0 with TLS, else 127.0.0.1" },
    port: { value: "N", help: "The port to listen on; 8443 with TLS, else 8080" },
    "tls-cert": { value: "FILE", help: "The serving certificate and its chain, as PEM" },
    "tls-key": { value: "FILE", help: "Its key" },
    kubeconfig: { value: "FILE", help: "Look up other objects in this cluster" },
  },
  examples: [
    { about: "Try policies on this machine", command: "postern serve --resources policies/" },
    {
      about: "Serve an API server",
      command: "postern serve --config postern.yaml --tls-cert tls.crt --tls-key tls.key",
    },
  ],
  async run(flags, _operands, io): Promise<number> {
    const { host, kubeconfig, "tls-cert": cert, "tls-key": key } = flags;
    if (!cert !== !key) throw new UsageError("--tls-cert and --tls-key go together");
    const port = flags.port === undefined ? undefined : portNumber(flags.port);
    const project = await openProject(flags, io.cwd);
    const { server = {}, reader, clusters } = project.config;
    if (kubeconfig && clusters) throw new UsageError("--kubeconfig names one cluster: give each of clusters a reader");

    const absolute = (path: string | undefined): string | undefined => path && resolve(io.cwd, path);
    const log = jsonLog((line) => io.stdout.write(`${line}\n`));
    const stopCatching = catchStrays(log);
    try {
      const service = await startService({
        project,
        env: io.env,
        log,
        reader: kubeconfig ? { kubeconfig: absolute(kubeconfig), maxBytes: reader?.maxBytes } : reader,
        server: {
          ...server,
          host: host ?? server.host,
          port: port ?? server.port,
          tls: cert ? { clientCa: server.tls?.clientCa, cert: absolute(cert), key: absolute(key) } : server.tls,
        },
      });
      // Only in a process of its own, and once the first calls have loaded what they need.
      if (!io.signal) setTimeout(process.versions.bun ? dropStartOnBun : keepHeapSmall, SETTLING_MS).unref();
      const signal = await stopSignal(io);
      // Ctrl-C comes from a terminal, with no endpoints to update.
      const delaySeconds = signal === "SIGTERM" ? (server.shutdownDelaySeconds ?? DEFAULT_DELAY_SECONDS) : 0;
      log("info", "stopping", { delaySeconds });
      await service.close(delaySeconds);
      log("info", "stopped");
      return 0;
    } finally {
      // A process of its own lingers for a moment, in which a plugin's timer can still throw.
      if (io.signal) stopCatching();
    }
  },
});
