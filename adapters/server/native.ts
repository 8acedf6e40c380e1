import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { pause } from "../../src/cluster/pause.ts";
import type { Awaitable } from "../../src/kube/awaitable.ts";
import { Calls } from "./calls.ts";
import { ANONYMOUS, ANY_HOST, type App, type ServeOptions, type Server, type Tls } from "./server.ts";
import { checkTls } from "./tls.ts";

/** How long an old certificate may still be served to callers that never settle on the new listener. */
const HANDOVER_SECONDS = 10;

export interface ListenOptions {
  readonly hostname: string;
  readonly port: number;
  readonly tls: Tls | undefined;
  readonly reusePort: boolean;
  readonly fetch: (request: Request) => Awaitable<Response>;
}

/** A runtime whose server keeps the certificate that it started with. */
export interface NativeRuntime {
  readonly name: string;
  /** Whether two listeners can take turns at one port's connections. */
  readonly sharesPorts: boolean;
  /** Returns a function that stops listening, and resolves when the last connection has closed. */
  listen(options: ListenOptions): () => Promise<void>;
}

interface Listener {
  readonly calls: Calls;
  stop(): Promise<void>;
}

/** Serves through Deno's or Bun's own server. A new certificate takes a new listener on the same port. */
export async function serveNatively(runtime: NativeRuntime, app: App, options: ServeOptions): Promise<Server> {
  const hostname = options.host ?? ANY_HOST;
  const reusePort = runtime.sharesPorts && options.tls !== undefined;
  const port = await claimPort(hostname, options.port);
  const retiring = new Set<Promise<void>>();
  let closed = false;

  const check = (tls: Tls | undefined): void => {
    if (tls?.clientCa !== undefined) {
      throw new Error(`${runtime.name}'s server does not reveal client certificates: use tokens, or run on Node`);
    }
    if (tls) checkTls(tls);
  };

  const listen = (tls: Tls | undefined): Listener => {
    const calls = new Calls(app);
    const stop = runtime.listen({
      hostname,
      port,
      tls,
      reusePort,
      fetch: (request) => calls.handle(request, ANONYMOUS),
    });
    let stopped: Promise<void> | undefined;
    return { calls, stop: () => (stopped ??= calls.drain(stop())) };
  };

  const track = (done: Promise<void>): void => {
    retiring.add(done);
    done.then(() => retiring.delete(done));
  };

  /** Closing a connection in use can fail a call. Callers told to hang up soon all reconnect to the new listener. */
  const handOver = async ({ calls, stop }: Listener): Promise<void> => {
    calls.retire();
    for (let seconds = 0, seen = -1; seconds < HANDOVER_SECONDS && seen !== calls.count; seconds++) {
      seen = calls.count;
      await pause(1000);
    }
    await stop();
  };

  const replace = async (tls: Tls): Promise<void> => {
    if (!options.tls) throw new Error("a server that started without TLS cannot take a certificate");
    if (closed) return;
    check(tls);
    const old = current;
    if (reusePort) {
      current = listen(tls);
      track(handOver(old));
    } else {
      track(old.stop());
      current = await retry(() => listen(tls));
    }
  };

  check(options.tls);
  let current = listen(options.tls);
  let replaced: Promise<unknown> = Promise.resolve();

  return {
    port,
    setTls(tls: Tls): Promise<void> {
      const done = replaced.then(() => replace(tls));
      replaced = done.catch(() => {});
      return done;
    },
    async close({ delaySeconds = 0 } = {}): Promise<void> {
      closed = true;
      await replaced;
      current.calls.retire();
      await pause(delaySeconds * 1000);
      await Promise.all([current.stop(), ...retiring]);
    },
  };
}

/** Fails if the port is taken. A listener that shares its port would join another Postern there without a word. */
async function claimPort(host: string, port: number): Promise<number> {
  const probe = createServer().listen(port, host);
  await once(probe, "listening");
  const address = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return address.port;
}

/** A stopped listener gives up its port a moment later. */
async function retry<T>(attempt: () => T): Promise<T> {
  for (let left = 1000; ; left--) {
    try {
      return attempt();
    } catch (error) {
      if (left === 0) throw error;
      await pause(1);
    }
  }
}
