import { isObject, type JsonObject } from "../../kube/json.ts";
import { parseJson, stringifyJson } from "../../kube/json-text.ts";
import type { AdmissionReview, ReviewResponse } from "../../kube/review.ts";
import { messageOf } from "../../kube/status.ts";
import { applyPatch, type UncheckedOperation } from "../../patch/json-patch.ts";
import type { Subjects } from "../../pipeline/hooks/run.ts";

type Handler = (request: Request) => Response | Promise<Response>;

/** A fetch handler, an object that has one (such as a Hono app), or the URL of a running webhook. */
export type Webhook = Handler | { readonly fetch: Handler } | string | URL;

export interface Call {
  readonly path: string;
  readonly headers: Readonly<Record<string, string>> | undefined;
  readonly signal: AbortSignal;
}

export function toReview({ request, object, oldObject }: Subjects): AdmissionReview {
  const fields = Object.entries({ ...request, options: request.options ?? null }).filter(([, value]) => value !== "");
  return {
    apiVersion: "admission.k8s.io/v1",
    kind: "AdmissionReview",
    request: { uid: request.uid, ...Object.fromEntries(fields), object: object ?? null, oldObject: oldObject ?? null },
  };
}

/** Posts a review, and throws on any answer that the API server would count as a failed call. */
export async function callWebhook(
  webhook: Webhook,
  review: AdmissionReview,
  { path, headers, signal }: Call,
): Promise<ReviewResponse> {
  const isUrl = typeof webhook === "string" || webhook instanceof URL;
  const request = new Request(
    `${isUrl ? String(webhook).replace(/\/$/, "") : "https://webhook.test"}${path}?timeout=10s`,
    {
      method: "POST",
      headers: { "content-type": "application/json", "user-agent": "kube-apiserver-admission", ...headers },
      body: stringifyJson(review),
      signal,
    },
  );
  const answer = await (isUrl
    ? fetchNamingCause(request)
    : typeof webhook === "function"
      ? webhook(request)
      : webhook.fetch(request));
  const text = await answer.text();
  if (answer.status !== 200) throw new Error(`${path} answered HTTP ${answer.status}: ${text.slice(0, 300)}`);

  const body = parseJson(text);
  if (
    !isObject(body) ||
    body.apiVersion !== review.apiVersion ||
    body.kind !== review.kind ||
    !isObject(body.response)
  ) {
    throw new Error(`${path} must answer with an ${review.apiVersion} AdmissionReview that has a response`);
  }
  const response = body.response as unknown as ReviewResponse;
  if (response.uid !== review.request.uid) throw new Error(`${path} must answer with the request's uid`);
  if ((response.patch || response.patchType) && !(response.patch && response.patchType === "JSONPatch")) {
    throw new Error(`${path} must give patch and patchType JSONPatch together`);
  }
  return response;
}

// Node says only "fetch failed", and keeps a refused connection or an untrusted certificate in `cause`.
function fetchNamingCause(request: Request): Promise<Response> {
  return fetch(request).catch((error: Error) => {
    throw new Error(`cannot call ${new URL(request.url).origin}: ${messageOf(error.cause ?? error)}`, { cause: error });
  });
}

export function withPatch(object: JsonObject, base64: string): JsonObject {
  const text = new TextDecoder().decode(Uint8Array.from(atob(base64), (char) => char.charCodeAt(0)));
  const patched = applyPatch(object, parseJson(text) as unknown as UncheckedOperation[]);
  if (!isObject(patched)) throw new Error("the patch does not apply");
  return patched;
}
