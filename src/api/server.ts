import type { AdmissionOptions } from "../admission.ts";
import { isObject } from "../kube/json.ts";
import type { UserInfo } from "../kube/request.ts";
import { checkShape } from "../options/check.ts";
import { ADMIN } from "./access/authenticate.ts";
import { enrol, type Identity } from "./access/identity.ts";
import type { Cluster } from "./cluster.ts";
import { type ControllerOptions, controllerShape, startControllers } from "./controllers/start.ts";
import { type Controls, controlsOf } from "./controls/controls.ts";
import { openCluster } from "./open.ts";
import { routes } from "./routes/app.ts";
import type { WebhookOptions } from "./webhooks/options.ts";

/** Those of `createAdmission`, but the server is its own `cluster`, and stores its `resources`. */
export interface ApiServerOptions extends Omit<AdmissionOptions, "cluster">, ControllerOptions, WebhookOptions {}

export interface ApiServer extends Controls {
  /**
   * Answers a request to the Kubernetes API, whatever its host. It takes the arguments of the global `fetch`, and then
   * needs no credentials. A Request with a second argument is how servers call a handler, and does need them.
   */
  fetch(input: Request | string | URL, init?: RequestInit | object): Promise<Response>;
  /** The bearer token of `admin`. */
  readonly token: string;
  /** The API for someone whom RBAC holds to their roles, such as `{ serviceAccount: "shop/operator" }`. */
  as(identity: Identity): Pick<ApiServer, "fetch" | "token">;
  /** Ends the watches, and leaves no timer. Later requests get 503. */
  close(): Promise<void>;
}

/** A Kubernetes API server in memory. Rejects, naming the resource and field, if any of `resources` cannot be used. */
export async function createApiServer(options: ApiServerOptions = {}): Promise<ApiServer> {
  if (!isObject(options as unknown)) throw new Error('expected options, such as { kubernetesVersion: "1.34" }');
  if ((options as AdmissionOptions).cluster)
    throw new Error("cluster: an API server reads its own storage: give it resources");
  const { controllers, workloads, ...rest } = options;
  checkShape(controllerShape(), { controllers, workloads }, "createApiServer");
  const cluster = await openCluster(rest);
  const loop = await startControllers(cluster, options);
  return {
    fetch: fetchAs(cluster, ADMIN),
    token: cluster.token,
    as(identity) {
      const { user, token } = enrol(cluster, identity);
      return { fetch: fetchAs(cluster, user), token };
    },
    ...controlsOf(cluster, loop),
    close: cluster.close,
  };
}

function fetchAs(cluster: Cluster, caller: UserInfo): ApiServer["fetch"] {
  return async (input, init) => {
    if (typeof input === "string" || input instanceof URL)
      return routes().fetch(new Request(input, init), { cluster, caller });
    return routes().fetch(input, { cluster, caller: init === undefined ? caller : undefined });
  };
}
