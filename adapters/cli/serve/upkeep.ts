import type { Connection } from "../../../src/cluster/connection.ts";
import {
  DEFAULT_REGISTRATION_NAME,
  hostOf,
  type WebhookConfiguration,
  webhookConfigurations,
} from "../../../src/config/registration/configurations.ts";
import { messageOf } from "../../../src/kube/status.ts";
import type { Pipeline } from "../../../src/pipeline/pipeline.ts";
import { connectInCluster } from "../../node/connect.ts";
import { startUpkeep, type Upkeep } from "../../upkeep/upkeep.ts";
import { routePrefix } from "../project/route-prefix.ts";
import type { Certificate } from "./certificate.ts";
import type { Context } from "./context.ts";
import type { OneCluster } from "./one-cluster.ts";

/** Starts what `server.tls.secret` and `registration.manage` ask for. Resolves once there is a certificate. */
export async function keepUp(
  { project, server: { tls }, env, log }: Context,
  site: OneCluster,
  certificate: Certificate,
  isServing: () => boolean,
): Promise<Upkeep> {
  const { registration = {} } = project.config;
  const connection: Connection & { namespace?: string } = site.connection ?? (await connectInCluster(env));
  let last: { pipeline: Pipeline; prefix: string; configurations: WebhookConfiguration[] } | undefined;
  // Asked for every few seconds, and worked out again only after a reload or a new secret path.
  const derive = (): WebhookConfiguration[] => {
    const pipeline = site.admission.loaded();
    const prefix = routePrefix(project, undefined, env);
    if (last?.pipeline !== pipeline || last.prefix !== prefix) {
      last = { pipeline, prefix, configurations: webhookConfigurations(pipeline, { ...registration, prefix }) };
    }
    return last.configurations;
  };

  return startUpkeep({
    connection,
    name: registration.name ?? DEFAULT_REGISTRATION_NAME,
    registrations: registration.manage ? derive : undefined,
    isServing,
    certificate: tls?.secret
      ? {
          namespace: registration.service?.namespace ?? connection.namespace ?? "default",
          secret: tls.secret,
          hosts: [hostOf(registration)],
          overlapSeconds: tls.overlapSeconds,
          onChange: (pems) =>
            certificate
              .set(pems)
              .catch((error) => log("error", "kept the last good certificate", { error: messageOf(error) })),
        }
      : undefined,
    log,
  });
}
