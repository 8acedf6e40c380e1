import type { JsonResponse } from "../../src/http/responses.ts";
import { after } from "../../src/kube/awaitable.ts";
import { type ListenOptions, serveNatively } from "../server/native.ts";
import type { App, ServeOptions, Server } from "../server/server.ts";

export type { ServeOptions, Server, Tls } from "../server/server.ts";

declare const Deno: {
  readonly build: { readonly os: string };
  readonly listenDatagram?: unknown;
  serve(options: object, handler: ListenOptions["fetch"]): { shutdown(): Promise<void> };
};

/** With its headers, a body of this length fits into the first piece, of 512 bytes. */
const ONE_PIECE_LENGTH = 256;

/** Serves `app` with `Deno.serve`. */
export function serve(app: App, options: ServeOptions): Promise<Server> {
  // Without --unstable-net, which also defines listenDatagram, asking for reusePort ends the process.
  const sharesPorts = Deno.build.os === "linux" && Deno.listenDatagram !== undefined;
  return serveNatively({ name: "Deno", sharesPorts, listen }, app, options);
}

function listen({ fetch, tls, ...address }: ListenOptions): () => Promise<void> {
  const server = Deno.serve({ ...address, ...tls, onListen() {} }, (request) =>
    tls ? after(fetch(request), withoutStall) : fetch(request),
  );
  return () => server.shutdown();
}

/**
 * Over TLS, Deno 2.9 writes a longer answer in two pieces with Nagle's algorithm on, so the second waits 40 ms for the
 * caller's delayed ACK. A chunked answer it writes in one.
 */
function withoutStall(response: JsonResponse): Response {
  if (response.textLength !== undefined && response.textLength <= ONE_PIECE_LENGTH) return response;
  const { headers, type } = response;
  // The headers of a Response that came from fetch() cannot be changed.
  const isOurs = type === "default" && !headers.has("content-length");
  if (isOurs && headers.get("content-type") === "application/json") headers.set("transfer-encoding", "chunked");
  return response;
}
