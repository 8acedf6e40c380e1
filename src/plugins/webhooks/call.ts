import * as v from "valibot";
import { isObject, type Json, type JsonObject } from "../../kube/json.ts";
import { parseJson, stringifyJson } from "../../kube/json-text.ts";
import type { AdmissionReview, ReviewResponse } from "../../kube/request.ts";
import { messageOf } from "../../kube/status.ts";
import { checkShape } from "../../options/check.ts";
import { jsonPatch } from "../../patch/json-patch.ts";
import type { Phase } from "../../pipeline/events.ts";
import type { Subjects } from "../../pipeline/hooks/run.ts";

export type Handler = (request: Request) => Response | Promise<Response>;

/** A fetch handler, an object that has one (such as a Hono app), or the URL of a running webhook. */
export type Webhook = Handler | { readonly fetch: Handler } | string | URL;

type Sent = Omit<AdmissionReview, "apiVersion"> & { readonly apiVersion: string };

interface Call {
  /** What a handler sees before the path. */
  readonly origin?: string;
  readonly path: string;
  readonly headers?: Readonly<Record<string, string>>;
  /** Only told to the webhook: `signal` enforces it. */
  readonly timeoutSeconds?: number;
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

export function isUrl(webhook: Webhook): webhook is string | URL {
  return typeof webhook === "string" || webhook instanceof URL;
}

/** Posts a review of any kind, and gives the body of a successful answer. */
export async function postReview(webhook: Webhook, review: object, call: Call): Promise<Json> {
  const { origin = "https://webhook.test", path, headers, timeoutSeconds = 10, signal } = call;
  const base = isUrl(webhook) ? String(webhook).replace(/\/$/, "") : origin;
  const request = new Request(`${base}${path}?timeout=${timeoutSeconds}s`, {
    method: "POST",
    headers: { "content-type": "application/json", "user-agent": "kube-apiserver-admission", ...headers },
    body: stringifyJson(review),
    signal,
  });
  const answer = await (isUrl(webhook)
    ? fetchNamingCause(request)
    : typeof webhook === "function"
      ? webhook(request)
      : webhook.fetch(request));
  const text = await answer.text();
  if (answer.status < 200 || answer.status > 206) {
    throw new Error(`${path || base} answered HTTP ${answer.status}: ${text.slice(0, 300)}`);
  }
  return parseJson(text);
}

/** Throws on any answer that the API server would count as a failed call. `who` starts the message. */
export function responseIn(body: Json, review: Sent, phase: Phase, who: string): ReviewResponse {
  // Of an answer in v1beta1, the server checks next to nothing.
  const isStrict = review.apiVersion === "admission.k8s.io/v1";
  const isReview =
    isObject(body) && (!isStrict || (body.apiVersion === review.apiVersion && body.kind === review.kind));
  if (!isReview || !isObject(body.response)) {
    throw new Error(`${who} must answer with an ${review.apiVersion} AdmissionReview that has a response`);
  }
  checkShape(responseShape(), body.response, `${who} must answer with a sound response`);
  const response = body.response as unknown as ReviewResponse;
  if (!isStrict) return response;

  if (response.uid !== review.request.uid) throw new Error(`${who} must answer with the request's uid`);
  if (!response.patch && !response.patchType) return response;
  if (!response.patch || response.patchType !== "JSONPatch") {
    throw new Error(`${who} must give patch and patchType JSONPatch together`);
  }
  if (phase === "validate") throw new Error(`${who} must not answer with a patch`);
  return response;
}

function responseShape(): v.GenericSchema {
  const text = v.nullish(v.string());
  return v.object({
    allowed: v.nullish(v.boolean()),
    status: v.nullish(v.object({ code: v.nullish(v.pipe(v.number(), v.integer())), reason: text, message: text })),
    patch: text,
    warnings: v.nullish(v.array(v.string())),
    auditAnnotations: v.nullish(v.record(v.string(), v.string())),
  });
}

// Node says only "fetch failed", and keeps a refused connection or an untrusted certificate in `cause`.
export function fetchNamingCause(request: Request): Promise<Response> {
  return fetch(request).catch((error: Error) => {
    throw new Error(`cannot call ${new URL(request.url).origin}: ${messageOf(error.cause ?? error)}`, { cause: error });
  });
}

/** The operations of a response's patch. */
export function decodePatch(base64: string): Json[] {
  const patch = parseJson(new TextDecoder().decode(Uint8Array.from(atob(base64), (char) => char.charCodeAt(0)))) ?? [];
  if (!Array.isArray(patch) || !patch.every(isObject)) throw new Error("its patch is not a list of operations");
  return patch;
}

export function withPatch(object: JsonObject, base64: string): JsonObject {
  return jsonPatch(object, decodePatch(base64));
}
