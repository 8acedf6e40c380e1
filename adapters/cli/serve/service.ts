import { eventLog } from "../../../src/config/log.ts";
import type { Assembly } from "../../../src/http/app.ts";
import { isLoopback } from "../../../src/http/local.ts";
import { gauge } from "../../../src/http/metrics.ts";
import { listen } from "../../server/listen.ts";
import type { App } from "../../server/server.ts";
import type { Upkeep } from "../../upkeep/upkeep.ts";
import { describeNotice } from "../project/resources.ts";
import { loadCallers } from "./callers.ts";
import { Certificate } from "./certificate.ts";
import type { Context, ServiceOptions } from "./context.ts";
import { serveOneCluster } from "./one-cluster.ts";
import { Reloads } from "./reloads.ts";

export interface Service {
  close(delaySeconds: number): Promise<void>;
}

/** Loads everything, and only then listens. If that fails, nothing is left running. */
export async function startService(options: ServiceOptions): Promise<Service> {
  const reloads = new Reloads(options.project.cwd, options.log);
  const cleanUps: (() => unknown)[] = [() => reloads.close()];
  const cleanUp = async (): Promise<void> => {
    for (const each of cleanUps.toReversed()) await each();
  };
  try {
    const service = await start({ ...options, reloads, onClose: (each) => cleanUps.push(each) });
    return { close: (delaySeconds) => service.close(delaySeconds).finally(cleanUp) };
  } catch (error) {
    await cleanUp();
    throw error;
  }
}

async function start(context: Context): Promise<Service> {
  const { project, server: settings, log, reloads, onClose } = context;
  const { tls, metricsPort, limits, logAllowed } = settings;
  const { host = tls ? "0.0.0.0" : "127.0.0.1", port = tls ? 8443 : 8080 } = settings;
  let phase: "starting" | "serving" | "stopping" = "starting";
  let upkeep: Upkeep | undefined;

  const certificate = new Certificate();
  await certificate.followFiles(context);
  const callers = loadCallers(context);
  const observe = eventLog(log, { logAllowed, describe: describeNotice });
  const { admit } = settings;
  const admitLocally = admit === undefined && isLoopback(host);
  const metrics = metricsPort === undefined ? undefined : false;

  let site: Assembly;
  if (project.config.clusters) {
    const { serveManyClusters } = await import("./many-clusters.ts");
    site = await serveManyClusters(context, { limits, metrics, admit, admitLocally }, observe, callers);
  } else {
    const own = callers.get(undefined);
    const options = { limits, metrics, callers: own, admit: admit ?? own !== undefined, admitLocally };
    const one = (site = await serveOneCluster(context, options, observe, () => upkeep?.sync()));
    if (tls?.secret || project.config.registration?.manage) {
      const { keepUp } = await import("./upkeep.ts");
      const isServing = (): boolean => phase === "serving" && one.admission.ready();
      const { close, failing } = (upkeep = await keepUp(context, one, certificate, isServing));
      onClose(close);
      const help = "1 while a webhook configuration is missing, or cannot be brought into step.";
      site.metrics.add(() => [gauge("postern_registration_failing", help, Number(failing()))]);
    }
  }
  site.metrics.add(() => [...reloads.families(), ...certificate.families()]);

  const whyUnready = (): string | undefined => {
    if (phase === "stopping") return "stopping";
    return upkeep?.ready() === false
      ? "the registration has no rules, and cannot be given any: see the log"
      : undefined;
  };
  const app: App = {
    fetch(request, connection): ReturnType<App["fetch"]> {
      const reason = whyUnready();
      const isProbe = reason && new URL(request.url).pathname === "/readyz";
      return isProbe ? new Response(reason, { status: 503 }) : site.app.fetch(request, connection);
    },
  };
  const started = certificate.tls;
  const server = await listen(app, { host, port, tls: started });
  onClose(() => phase === "starting" && server.close());
  await certificate.attach(server, started);
  const side = metricsPort === undefined ? undefined : await listen(sideApp(app, site), { host, port: metricsPort });
  onClose(() => side?.close());

  phase = "serving";
  void upkeep?.sync();
  const url = `${tls ? "https" : "http"}://${host.includes(":") ? `[${host}]` : host}:${server.port}`;
  log("info", "listening", { url, metricsPort: side?.port });

  return {
    close(delaySeconds: number): Promise<void> {
      phase = "stopping";
      upkeep?.close();
      return server.close({ delaySeconds });
    },
  };
}

/** The plain port answers the probes and /metrics, and judges nothing. */
function sideApp(main: App, { metrics }: Assembly): App {
  return {
    fetch(request, connection): ReturnType<App["fetch"]> {
      const { pathname } = new URL(request.url);
      if (pathname === "/metrics") return metrics.toResponse();
      if (pathname === "/healthz" || pathname === "/readyz") return main.fetch(request, connection);
      return new Response("this port has /metrics, /healthz and /readyz", { status: 404 });
    },
  };
}
