import { resolve } from "node:path";
import type { Connection } from "../../../src/cluster/connection.ts";
import type { ClusterConfig, Secret } from "../../../src/config/schema.ts";
import { credentialValue, secretValue } from "../../../src/config/secrets.ts";
import type { Io } from "../command.ts";
import type { Project } from "../project.ts";
import { readText } from "./resources.ts";

export type ReaderConfig = NonNullable<ClusterConfig["reader"]>;

export function readCredential(project: Project, secret: Secret, env: Io["env"]): string {
  return credentialValue(secret, env, (file) => readText(project.path(file), project.cwd));
}

function readSecret(project: Project, secret: Secret, env: Io["env"]): string {
  return secretValue(secret, env, (file) => readText(project.path(file), project.cwd));
}

/** Connects to the API server that a `reader` of postern.yaml names. */
export async function connectReader(project: Project, reader: ReaderConfig, env: Io["env"]): Promise<Connection> {
  const { server, kubeconfig, context, token, ca } = reader;
  if (!server) {
    const { connect, connectInCluster } = await import("../../node/connect.ts");
    if (!kubeconfig) return connectInCluster(env);
    return connect({ kubeconfig: resolve(project.cwd, project.path(kubeconfig)), context, env });
  }
  const { httpsFetch } = await import("../../node/https-fetch.ts");
  const tls = { ca: ca && readText(project.path(ca), project.cwd) };
  let bearer = token && readSecret(project, token, env);
  return {
    url: server,
    token: token && ((renew) => (renew ? (bearer = readSecret(project, token, env)) : bearer)),
    fetch: httpsFetch(() => tls),
  };
}
