import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Identity } from "../../src/api/access/identity.ts";
import { type ApiServer, type ApiServerOptions, createApiServer } from "../../src/api/index.ts";
import { writeKubeconfig } from "../cli/api/kubeconfig-file.ts";
import { rethrowWithPlace } from "../cli/project.ts";
import { webhookFetch } from "../node/webhook-fetch.ts";
import { listenAsCluster } from "../server/cluster.ts";

export interface TestCluster extends ApiServer {
  readonly url: string;
  /** What a client must trust, as PEM. */
  readonly ca: string;
  /** The path of a kubeconfig for `admin`. It goes when the cluster is closed. */
  readonly kubeconfig: string;
  as(identity: Identity): Pick<TestCluster, "fetch" | "token" | "kubeconfig">;
}

/** An API server that listens on a free port of loopback, with TLS, for clients that need a socket. */
export async function startCluster(options: ApiServerOptions = {}): Promise<TestCluster> {
  const api = await createApiServer({ webhookFetch, ...options }).catch(rethrowWithPlace);
  const server = await listenAsCluster(api);
  const folder = mkdtempSync(join(tmpdir(), "postern-api-"));
  let files = 0;
  function kubeconfigFor(token: string): string {
    const file = join(folder, `kubeconfig-${++files}`);
    writeKubeconfig(file, server.kubeconfig.replace(api.token, token));
    return file;
  }

  let closing: Promise<void> | undefined;
  return {
    ...api,
    url: server.url,
    ca: server.ca,
    kubeconfig: kubeconfigFor(api.token),
    as(identity) {
      const user = api.as(identity);
      return { ...user, kubeconfig: kubeconfigFor(user.token) };
    },
    close() {
      rmSync(folder, { recursive: true, force: true });
      closing ??= server.close();
      return closing;
    },
  };
}
