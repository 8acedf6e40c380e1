import type { Connection } from "../../../src/cluster/connection.ts";
import {
  DEFAULT_REGISTRATION_NAME,
  hostOf,
  webhookConfigurations,
} from "../../../src/config/registration/configurations.ts";
import { messageOf } from "../../../src/kube/status.ts";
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
  isReady: () => boolean,
): Promise<Upkeep> {
  const { registration = {} } = project.config;
  const connection: Connection & { namespace?: string } = site.connection ?? (await connectInCluster(env));
  const derive = (): ReturnType<typeof webhookConfigurations> =>
    webhookConfigurations(site.admission.loaded(), { ...registration, prefix: routePrefix(project, undefined, env) });

  return startUpkeep({
    connection,
    name: registration.name ?? DEFAULT_REGISTRATION_NAME,
    registrations: registration.manage ? () => (isReady() ? derive() : undefined) : undefined,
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
