import * as v from "valibot";
import { checkShape } from "../../options/check.ts";
import { expected, fields, mapOf, matching } from "../../options/shapes.ts";
import type { Webhook } from "../../plugins/webhooks/call.ts";

/** What the certificate of a webhook is checked against. */
export interface WebhookTrust {
  /** The `caBundle`, as PEM. Without one, the system's authorities are trusted. */
  readonly ca?: string;
  /** For a Service, `name.namespace.svc`. */
  readonly servername?: string;
}

export interface WebhookOptions {
  /** What stands behind a webhook's Service, by `namespace/name`: a fetch handler, such as a Hono app, or a URL. */
  readonly services?: { readonly [service: string]: Webhook };
  /** Calls a webhook's URL. The default, `fetch`, cannot trust a `caBundle`: `postern/node` has one that can. */
  readonly webhookFetch?: (url: string, init: RequestInit, trust: WebhookTrust) => Promise<Response>;
}

export function checkWebhookOptions({ services, webhookFetch }: WebhookOptions): void {
  const shape = fields({
    services: v.optional(
      mapOf(v.custom(isWebhook, expected("a fetch handler or a URL")), matching(/^[^/]+\/[^/]+$/, "namespace/name")),
    ),
    webhookFetch: v.optional(v.function(expected("a function"))),
  });
  checkShape(shape, { services, webhookFetch }, "createApiServer");
}

function isWebhook(value: unknown): boolean {
  if (typeof value === "string" || value instanceof URL) return /^https?:\/\//.test(`${value}`) && URL.canParse(value);
  return typeof value === "function" || typeof Object(value).fetch === "function";
}
