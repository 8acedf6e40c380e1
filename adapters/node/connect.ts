import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import type { Connection } from "../../src/cluster/connection.ts";
import { type Environment, execCredentials } from "./exec-credentials.ts";
import { httpsFetch } from "./https-fetch.ts";
import { type Context, loadContext, readText } from "./kubeconfig.ts";

export interface ConnectOptions {
  readonly kubeconfig?: string;
  /** The kubeconfig's current context unless given. */
  readonly context?: string;
  /** The process's unless given. */
  readonly env?: Environment;
}

export interface ContextConnection extends Connection {
  /** The context's namespace, or the Pod's own. */
  readonly namespace: string;
}

const SERVICE_ACCOUNT = "/var/run/secrets/kubernetes.io/serviceaccount";
const REREAD_MS = 60_000;

/** Finds a cluster as kubectl does: `kubeconfig`, the files in KUBECONFIG, ~/.kube/config, or else the Pod's own. */
export async function connect({
  kubeconfig,
  context,
  env = process.env,
}: ConnectOptions = {}): Promise<ContextConnection> {
  const candidates = env.KUBECONFIG
    ? env.KUBECONFIG.split(delimiter)
    : [join(env.HOME ?? homedir(), ".kube", "config")];
  const paths = kubeconfig ? [kubeconfig] : candidates.filter((path) => existsSync(path));
  if (paths.length > 0) {
    const absolute = paths.map((path) => resolve(path));
    return connectTo(await loadContext(absolute, context), env);
  }
  if (env.KUBERNETES_SERVICE_HOST && !context) return connectInCluster(env);
  throw new Error(`there is no kubeconfig at ${candidates.join(" or ")}: name one with --kubeconfig or KUBECONFIG`);
}

/** Connects from inside a Pod, as its service account. */
export async function connectInCluster(
  env: Environment = process.env,
  directory = SERVICE_ACCOUNT,
): Promise<ContextConnection> {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port = "443" } = env;
  if (!host) throw new Error("KUBERNETES_SERVICE_HOST is not set, so this is not a Pod: use a kubeconfig instead");
  const [token, ca] = await Promise.all([followFile(join(directory, "token")), followFile(join(directory, "ca.crt"))]);
  return {
    url: `https://${host.includes(":") ? `[${host}]` : host}:${port}`,
    namespace: (await readText(join(directory, "namespace"))).trim(),
    token,
    fetch: httpsFetch(async () => ({ ca: await ca() })),
  };
}

async function connectTo({ cluster, user, namespace }: Context, env: Environment): Promise<ContextConnection> {
  const [ca, cert, key, token] = await Promise.all([
    dataOrFile(cluster["certificate-authority-data"], cluster["certificate-authority"]),
    dataOrFile(user["client-certificate-data"], user["client-certificate"]),
    dataOrFile(user["client-key-data"], user["client-key"]),
    user.tokenFile ? followFile(user.tokenFile) : () => user.token || undefined,
  ]);
  const clusterInfo = {
    server: cluster.server,
    "tls-server-name": cluster["tls-server-name"],
    "insecure-skip-tls-verify": cluster["insecure-skip-tls-verify"],
    "certificate-authority-data": Buffer.from((await ca()) ?? "").toString("base64"),
    config: cluster.extensions.find(({ name }) => name === "client.authentication.k8s.io/exec")?.extension,
  };
  const hasOwnCredentials = user.token || user.tokenFile || (await cert());
  const plugin = user.exec && !hasOwnCredentials ? execCredentials(user.exec, clusterInfo, env) : undefined;
  // Logging in can take longer than a call may.
  await plugin?.(false);
  const bearer = plugin ? async (renew: boolean) => (await plugin(renew)).token : token;

  return {
    url: cluster.server,
    namespace,
    // As kubectl does, keep credentials off a connection that is not encrypted.
    token: cluster.server.startsWith("http:") ? undefined : bearer,
    fetch: httpsFetch(async () => {
      const issued = await plugin?.(false);
      return {
        ca: await ca(),
        cert: issued?.clientCertificateData || (await cert()),
        key: issued?.clientKeyData || (await key()),
        rejectUnauthorized: !cluster["insecure-skip-tls-verify"],
        ...(cluster["tls-server-name"] && { servername: cluster["tls-server-name"] }),
      };
    }),
  };
}

async function dataOrFile(base64: string, path: string): Promise<() => Promise<string | undefined>> {
  if (path && !base64) return followFile(path);
  const data = Buffer.from(base64, "base64").toString() || undefined;
  return async () => data;
}

/** Tokens and certificates are replaced on disk. A file must be readable at first; later, its last content stands in. */
async function followFile(path: string): Promise<(renew?: boolean) => Promise<string>> {
  let content = await readText(path);
  let readAt = Date.now();
  return async (renew = false) => {
    if (renew || Date.now() - readAt > REREAD_MS) {
      readAt = Date.now();
      content = (await readText(path).catch(() => "")) || content;
    }
    return content.trim();
  };
}
