import type { Awaitable } from "../kube/awaitable.ts";
import { parseJson, stringifyJson } from "../kube/json-text.ts";
import { messageOf } from "../kube/status.ts";
import { ApiError, statusOf } from "./api-error.ts";
import { pause } from "./pause.ts";

/** How to reach an API server. */
export interface Connection {
  /** Such as `https://cluster.example:6443`. It may have a path. */
  readonly url: string;
  /** A bearer token, or a function that is asked before each call. `renew` says that the last one was refused. */
  readonly token?: string | ((renew: boolean) => Awaitable<string | undefined>);
  /** The global `fetch` unless given. A private CA or a client certificate needs another. */
  readonly fetch?: (url: string, init: RequestInit) => Promise<Response>;
}

export interface Call {
  /** GET unless given. */
  readonly method?: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  readonly path: string;
  /** Parameters that are `undefined` are left out. */
  readonly query?: { readonly [name: string]: string | undefined };
  readonly headers?: { readonly [lowerCaseName: string]: string };
  /** Sent as JSON. */
  readonly body?: unknown;
  /** For all attempts, and for reading the answer. 30 s unless given. */
  readonly timeoutMs?: number;
  readonly signal?: AbortSignal;
}

const MAX_ATTEMPTS = 10;

/**
 * Makes a call and hands a successful response to `read`. It waits out `Retry-After` while time remains, and renews a
 * refused token once. Every error names the call; a refusal is an `ApiError`.
 */
export async function send<T>(
  connection: Connection,
  call: Call,
  read: (response: Response) => Promise<T>,
): Promise<T> {
  const { timeoutMs = 30_000, signal } = call;
  const deadline = Date.now() + timeoutMs;
  const controller = new AbortController();
  const abort = (): void => controller.abort(signal?.reason);
  const timer = setTimeout(() => controller.abort(new Error(`timed out after ${timeoutMs} ms`)), timeoutMs);
  // AbortSignal.any would do, but on Node 20 it leaks for as long as `signal` lives.
  signal?.addEventListener("abort", abort);
  try {
    signal?.throwIfAborted();
    return await read(await respond(connection, call, controller.signal, deadline));
  } catch (error) {
    if (error instanceof ApiError) throw error;
    const cause: unknown = controller.signal.aborted ? controller.signal.reason : error;
    throw new Error(`${nameOf(call)} on ${connection.url}: ${explain(cause)}`, { cause });
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
  }
}

export function sendJson<T>(connection: Connection, call: Call): Promise<T> {
  return send(connection, call, async (response) => parseAnswer<T>(await response.text()));
}

export function parseAnswer<T>(text: string): T {
  try {
    return parseJson(text) as T;
  } catch {
    // The parser's own message quotes the text, which may be a Secret's.
    throw new Error("the answer is not JSON");
  }
}

export function nameOf({ method = "GET", path }: Call): string {
  return `${method} ${path}`;
}

async function respond(connection: Connection, call: Call, signal: AbortSignal, deadline: number): Promise<Response> {
  let renewed = false;
  let renew = false;
  for (let attempt = 1; ; attempt++) {
    const { token } = connection;
    const bearer = typeof token === "function" ? await unlessAborted(token(renew), signal) : token;
    const response = await fetchOnce(connection, call, bearer, signal);
    if (response.ok) return response;

    const status = await statusOf(response);
    renew = status.code === 401 && typeof token === "function" && !renewed;
    renewed ||= renew;
    if (renew) continue;
    const waitMs = 1000 * (status.details?.retryAfterSeconds ?? (status.code === 429 ? 1 : Infinity));
    const transient = status.code === 429 || status.code >= 500;
    if (!transient || attempt >= MAX_ATTEMPTS || Date.now() + waitMs >= deadline) {
      throw new ApiError(nameOf(call), status);
    }
    await pause(waitMs, signal);
  }
}

function fetchOnce(
  connection: Connection,
  call: Call,
  token: string | undefined,
  signal: AbortSignal,
): Promise<Response> {
  const { url, fetch = globalThis.fetch } = connection;
  // An invalid header's error would quote the token.
  if (token && /[^ -~]/.test(token)) throw new Error("the token holds a line break or another unprintable character");
  const parameters = Object.entries(call.query ?? {}).filter((entry) => entry[1] !== undefined);
  const query = parameters.length > 0 ? `?${new URLSearchParams(parameters as string[][])}` : "";
  return fetch(`${url.replace(/\/$/, "")}${call.path}${query}`, {
    method: call.method ?? "GET",
    headers: {
      accept: "application/json",
      "user-agent": "postern",
      ...(token && { authorization: `Bearer ${token}` }),
      ...(call.body !== undefined && { "content-type": "application/json" }),
      ...call.headers,
    },
    body: call.body === undefined ? undefined : stringifyJson(call.body),
    redirect: "manual",
    signal,
  });
}

function unlessAborted<T>(value: Awaitable<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    signal.addEventListener("abort", () => reject(signal.reason));
    Promise.resolve(value).then(resolve, reject);
  });
}

/** Node's fetch says only "fetch failed", and keeps the reason in `cause`. */
function explain(error: unknown): string {
  const cause = error instanceof TypeError && error.cause;
  return cause ? `${messageOf(error)}: ${messageOf(cause)}` : messageOf(error);
}
