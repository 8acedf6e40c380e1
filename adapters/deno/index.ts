import { type ListenOptions, serveNatively } from "../server/native.ts";
import type { App, ServeOptions, Server } from "../server/server.ts";

export type { ServeOptions, Server, Tls } from "../server/server.ts";

declare const Deno: {
  readonly build: { readonly os: string };
  readonly listenDatagram?: unknown;
  serve(options: object, handler: ListenOptions["fetch"]): { shutdown(): Promise<void> };
};

/** Serves `app` with `Deno.serve`. */
export function serve(app: App, options: ServeOptions): Promise<Server> {
  // Without --unstable-net, which also defines listenDatagram, asking for reusePort ends the process.
  const sharesPorts = Deno.build.os === "linux" && Deno.listenDatagram !== undefined;
  return serveNatively({ name: "Deno", sharesPorts, listen }, app, options);
}

function listen({ fetch, tls, ...address }: ListenOptions): () => Promise<void> {
  const server = Deno.serve({ ...address, ...tls, onListen() {} }, fetch);
  return () => server.shutdown();
}
