import type { WebhookClientConfig } from "../../../schemas/types/admissionregistration-v1.ts";
import type { ServiceSpec } from "../../../schemas/types/core-v1.ts";
import { pause } from "../../cluster/pause.ts";
import { getKey, type Json } from "../../kube/json.ts";
import { fetchNamingCause, type Handler, isUrl, postReview } from "../../plugins/webhooks/call.ts";
import type { Cluster } from "../cluster.ts";
import type { WebhookTrust } from "./options.ts";

/** As often as Go's client tries again when it is asked to. */
const MOST_RETRIES = 10;

interface Endpoint {
  readonly origin: string;
  readonly path: string;
  readonly handler: Handler;
}

/** Posts a review to where `config` points, and gives the answer's body. Throws if there is none in time. */
export async function callEndpoint(
  cluster: Cluster,
  config: WebhookClientConfig,
  review: object,
  timeoutSeconds: number,
): Promise<Json> {
  const { handler, ...place } = endpointOf(cluster, config);
  const abort = new AbortController();
  const { signal } = abort;
  // A handler need not heed the signal.
  const aborted = new Promise<never>((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
  const timer = setTimeout(() => abort.abort(new Error(`no answer within ${timeoutSeconds} s`)), timeoutSeconds * 1000);
  const forget = cluster.onClose(() => abort.abort(new Error("the API server has been closed")));
  try {
    return await Promise.race([aborted, postReview(patient(handler), review, { ...place, timeoutSeconds, signal })]);
  } finally {
    clearTimeout(timer);
    forget();
  }
}

function endpointOf(cluster: Cluster, { url = "", service, caBundle }: WebhookClientConfig): Endpoint {
  const ca = caBundle ? atob(caBundle) : undefined;
  if (!service) return { origin: "", path: url, handler: overNetwork(cluster, { ca }) };

  const { namespace, name, port = 443, path = "" } = service;
  const servername = `${name}.${namespace}.svc`;
  const spec = cluster.storage.get("services", namespace, name)?.spec as ServiceSpec | undefined;
  const external = spec?.type === "ExternalName" ? `https://${spec.externalName}:${port}` : undefined;
  const target = getKey(cluster.webhooks.services, `${namespace}/${name}`) ?? external;
  if (!target) {
    throw new Error(`no Pod runs here: map the Service ${namespace}/${name} with \`services\`, or with --service`);
  }
  if (isUrl(target)) {
    return { origin: `${target}`.replace(/\/$/, ""), path, handler: overNetwork(cluster, { ca, servername }) };
  }
  const handler: Handler = typeof target === "function" ? target : (request) => target.fetch(request);
  return { origin: `https://${servername}:${port}`, path, handler };
}

function overNetwork({ webhooks: { webhookFetch } }: Cluster, trust: WebhookTrust): Handler {
  if (!webhookFetch) return fetchNamingCause;
  return async (request) => {
    const { url, method, headers, signal } = request;
    return webhookFetch(
      url,
      { method, headers: Object.fromEntries(headers), body: await request.text(), signal },
      trust,
    );
  };
}

/** A webhook that is busy can name a time to try again. */
function patient(handler: Handler): Handler {
  return async (request) => {
    for (let retries = 0; ; retries++) {
      const answer = await handler(request.clone());
      const seconds = answer.headers.get("retry-after") ?? "";
      const isBusy = (answer.status === 429 || answer.status >= 500) && /^\d{1,6}$/.test(seconds);
      if (!isBusy || retries === MOST_RETRIES) return answer;
      await answer.body?.cancel();
      await pause(Number(seconds) * 1000, request.signal);
      request.signal.throwIfAborted();
    }
  };
}
