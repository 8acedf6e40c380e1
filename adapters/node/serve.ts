import { once } from "node:events";
import { createServer as createPlainServer, type RequestListener } from "node:http";
import { createServer as createTlsServer, Server as TlsServer } from "node:https";
import type { AddressInfo, Socket } from "node:net";
import type { SecureContextOptions, TLSSocket } from "node:tls";
import { getRequestListener } from "@hono/node-server";
import { pause } from "../../src/cluster/pause.ts";
import type { ConnectionInfo } from "../../src/http/gate.ts";
import { Calls } from "../server/calls.ts";
import type { App, ServeOptions, Server, Tls } from "../server/server.ts";
import { ANONYMOUS, ANY_HOST, IDLE_SECONDS } from "../server/server.ts";
import { checkTls } from "../server/tls.ts";

const HANDSHAKE_MS = 10_000;

// Node counts a connection that was opened and not yet used against headersTimeout, and the API server pools those too.
const TIMEOUTS = { keepAliveTimeout: IDLE_SECONDS * 1000, headersTimeout: IDLE_SECONDS * 1000 };

/** Serves `app` with `node:https`, or `node:http`. It speaks HTTP/1.1, which a caller that offers HTTP/2 falls back to. */
export async function serve(app: App, options: ServeOptions): Promise<Server> {
  const { tls } = options;
  const calls = new Calls(app);
  const peers = new WeakMap<Socket, ConnectionInfo>();
  const listener = getRequestListener((request, { incoming }) =>
    calls.handle(request, peers.get(incoming.socket) ?? ANONYMOUS),
  );
  const server = tls ? secureServer(tls, listener, peers) : createPlainServer(TIMEOUTS, listener);
  await once(server.listen(options.port, options.host ?? ANY_HOST), "listening");

  return {
    port: (server.address() as AddressInfo).port,
    async setTls(next: Tls): Promise<void> {
      if (!(server instanceof TlsServer)) {
        throw new Error("a server that started without TLS cannot take a certificate");
      }
      server.setSecureContext(contextOf(next));
    },
    async close({ delaySeconds = 0 } = {}): Promise<void> {
      calls.retire();
      await pause(delaySeconds * 1000);
      await calls.drain(once(server.close(), "close"));
      server.closeAllConnections();
    },
  };
}

function secureServer(tls: Tls, listener: RequestListener, peers: WeakMap<Socket, ConnectionInfo>): TlsServer {
  const requestCert = tls.clientCa !== undefined;
  // Probes and callers with tokens have no certificate, so the app decides whom to refuse.
  const settings = { ...TIMEOUTS, handshakeTimeout: HANDSHAKE_MS, requestCert, rejectUnauthorized: false };
  return createTlsServer({ ...settings, ...contextOf(tls) }, listener).prependListener(
    "secureConnection",
    (socket: TLSSocket) => {
      const clientName = requestCert && socket.authorized && socket.getPeerCertificate().subject?.CN;
      if (typeof clientName === "string") peers.set(socket, { ...ANONYMOUS, clientName });
    },
  );
}

function contextOf(tls: Tls): SecureContextOptions {
  checkTls(tls);
  // With no `ca`, Node would vouch for any certificate from a public authority. The CA may be an intermediate.
  return { cert: tls.cert, key: tls.key, ca: tls.clientCa ?? [], allowPartialTrustChain: true };
}
