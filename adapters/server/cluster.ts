import type { ApiServer } from "../../src/api/index.ts";
import { caOf, issue } from "../upkeep/issue.ts";
import { listen } from "./listen.ts";

const HOST = "127.0.0.1";
const DAY_MS = 86_400_000;

export const CONTEXT_NAME = "postern-api";

export interface ListeningCluster {
  readonly url: string;
  /** As PEM. */
  readonly ca: string;
  /** As JSON, with the CA and the token of `admin`. */
  readonly kubeconfig: string;
  /** Closes the API server too. */
  close(): Promise<void>;
}

/** Serves an API server on loopback, with TLS. Port 0 is any that is free. */
export async function listenAsCluster(api: ApiServer, port = 0): Promise<ListeningCluster> {
  const validity = { notBefore: new Date(Date.now() - DAY_MS), notAfter: new Date(Date.now() + 365 * DAY_MS) };
  const tls = await issue({ hosts: [HOST, "localhost"], ...validity });
  const server = await listen(api, { host: HOST, port, tls });
  const url = `https://${HOST}:${server.port}`;
  const name = CONTEXT_NAME;
  const kubeconfig = {
    apiVersion: "v1",
    kind: "Config",
    clusters: [{ name, cluster: { server: url, "certificate-authority-data": btoa(caOf(tls)) } }],
    users: [{ name, user: { token: api.token } }],
    contexts: [{ name, context: { cluster: name, user: name } }],
    "current-context": name,
  };
  return {
    url,
    ca: caOf(tls),
    kubeconfig: `${JSON.stringify(kubeconfig, null, 2)}\n`,
    async close() {
      // First, as that ends the watches that hold connections open.
      await api.close();
      await server.close();
    },
  };
}
