import { stringifyJson } from "../kube/json-text.ts";
import { failure } from "../kube/status.ts";

const RETRY_AFTER_SECONDS = 1;

/** A call that gets no verdict. The API server treats it as a failed call, except that it retries a 429. */
export class Refusal {
  readonly code: number;
  readonly message: string;
  /** The rest of the body will not be read, so the connection cannot carry another request. */
  readonly closes: boolean;

  constructor(code: number, message: string, { closes = false } = {}) {
    this.closes = closes;
    this.code = code;
    this.message = message;
  }

  toResponse(): Response {
    const { code, message } = this;
    const headers: Record<string, string> = { "content-type": "application/json" };
    if (code === 401) headers["www-authenticate"] = "Bearer";
    if (code === 405) headers.allow = "POST";
    if (this.closes) headers.connection = "close";
    if (code === 429) headers["retry-after"] = String(RETRY_AFTER_SECONDS);
    const details = code === 429 ? { retryAfterSeconds: RETRY_AFTER_SECONDS } : undefined;
    return new Response(JSON.stringify(failure(code, message, details)), { status: code, headers });
  }
}

/** It tells its length, for a server that has to know: reading a body back costs as much as a policy. */
export type JsonResponse = Response & { textLength?: number };

export function jsonResponse(value: unknown): JsonResponse {
  const text = stringifyJson(value);
  const response: JsonResponse = new Response(text, { headers: { "content-type": "application/json" } });
  response.textLength = text.length;
  return response;
}
