import { LRUCache } from "lru-cache";
import type { WebhookTrust } from "../../src/api/webhooks/options.ts";
import { httpsFetch } from "./https-fetch.ts";

/** Each keeps its connections open. */
let clients: LRUCache<string, ReturnType<typeof httpsFetch>> | undefined;

/** For `createApiServer`: calls a webhook's URL, and trusts its `caBundle`. */
export function webhookFetch(url: string, init: RequestInit, trust: WebhookTrust): Promise<Response> {
  clients ??= new LRUCache({ max: 32 });
  const key = JSON.stringify(trust);
  const client = clients.get(key) ?? httpsFetch(() => trust);
  clients.set(key, client);
  return client(url, init);
}
