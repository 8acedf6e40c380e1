import { type ListenOptions, serveNatively } from "../server/native.ts";
import { type App, IDLE_SECONDS, type ServeOptions, type Server } from "../server/server.ts";

export type { ServeOptions, Server, Tls } from "../server/server.ts";

declare const Bun: { serve(options: object): { stop(): Promise<void> } };

/** Serves `app` with `Bun.serve`. */
export function serve(app: App, options: ServeOptions): Promise<Server> {
  return serveNatively({ name: "Bun", sharesPorts: process.platform === "linux", listen }, app, options);
}

function listen(options: ListenOptions): () => Promise<void> {
  const server = Bun.serve({
    ...options,
    idleTimeout: IDLE_SECONDS,
    // The app has its own limit, and says why it refuses.
    maxRequestBodySize: Number.MAX_SAFE_INTEGER,
    // In development, Bun shows callers the stack of an error.
    development: false,
  });
  return () => server.stop();
}
