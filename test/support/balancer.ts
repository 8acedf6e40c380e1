import { once } from "node:events";
import { type AddressInfo, connect, createServer } from "node:net";
import { pipeline } from "node:stream";

/** Spreads TCP connections over loopback ports, as a Service does: it never retries, and removing a port cuts nothing. */
export async function startBalancer() {
  const backends = new Set<number>();
  let turn = 0;
  const server = createServer({ noDelay: true }, (client) => {
    if (backends.size === 0) return void client.destroy();
    const port = [...backends][turn++ % backends.size];
    pipeline(client, connect({ host: "127.0.0.1", port, noDelay: true }), client, () => client.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { port: (server.address() as AddressInfo).port, backends, close: () => server.close() };
}
