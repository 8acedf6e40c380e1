import type { App, ServeOptions, Server } from "./server.ts";

/** Serves `app` with the server of whichever runtime this is. */
export async function listen(app: App, options: ServeOptions): Promise<Server> {
  const { deno, bun } = process.versions;
  const { serve } = await (deno
    ? import("../deno/index.ts")
    : bun
      ? import("../bun/index.ts")
      : import("../node/serve.ts"));
  return serve(app, options).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "EADDRINUSE") throw error;
    throw new Error(`port ${options.port} of ${options.host} is in use: stop what holds it, or choose another`);
  });
}
