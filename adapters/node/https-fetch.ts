import { request as httpRequest, type IncomingMessage } from "node:http";
import { Agent, request as httpsRequest } from "node:https";
import type { Connection } from "../../src/cluster/connection.ts";
import type { Awaitable } from "../../src/kube/awaitable.ts";

export interface TlsSettings {
  readonly ca?: string;
  readonly cert?: string;
  readonly key?: string;
  readonly servername?: string;
  readonly rejectUnauthorized?: boolean;
}

// Go trusts any certificate that it is given. OpenSSL would insist on a root, and many clusters have an intermediate.
const AS_KUBECTL = { allowPartialTrustChain: true };

const BODILESS = new Set([204, 205, 304]);

/**
 * As much of `fetch` as the API client uses, with a CA and a client certificate. Each runtime's own `fetch` takes
 * these in another way, or not at all; node:https is the same on all of them.
 */
export function httpsFetch(tls: () => Awaitable<TlsSettings>): NonNullable<Connection["fetch"]> {
  // It pools by TLS settings too, so a renewed certificate gets new connections.
  const agent = new Agent({ keepAlive: true });

  return async function fetch(url: string, init: RequestInit): Promise<Response> {
    const options = { method: init.method, headers: init.headers as Record<string, string> };
    const secure = url.startsWith("https:") ? { ...options, ...AS_KUBECTL, ...(await tls()), agent } : undefined;
    const { signal } = init;
    signal?.throwIfAborted();
    const request = secure ? httpsRequest(url, secure) : httpRequest(url, options);
    try {
      return await new Promise((resolve, reject) => {
        signal?.addEventListener("abort", () => {
          reject(signal.reason);
          request.destroy();
        });
        request.on("error", reject).on("response", (message) => resolve(toResponse(message)));
        request.end(init.body ?? undefined);
      });
    } catch (error) {
      // The server closed an idle connection just as it was taken from the pool.
      const stale = request.reusedSocket && (error as NodeJS.ErrnoException).code === "ECONNRESET";
      if (stale && init.method === "GET") return fetch(url, init);
      throw error;
    }
  };
}

async function toResponse(message: IncomingMessage): Promise<Response> {
  const status = message.statusCode as number;
  const headers = Object.entries(message.headers).map(([name, value]): [string, string] => [name, String(value)]);
  if (BODILESS.has(status)) message.resume();
  return new Response(BODILESS.has(status) ? null : toStream(message), { status, headers });
}

function toStream(message: IncomingMessage): ReadableStream<Uint8Array> {
  const chunks: AsyncIterator<Uint8Array> = message[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: () => void message.destroy(),
  });
}
