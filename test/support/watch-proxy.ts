import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type IncomingMessage } from "node:http";
import { Agent, request } from "node:https";
import type { AddressInfo } from "node:net";
import type { ApiServer } from "./api-server.ts";

/** A plain-HTTP way into the API server, as its administrator, that can hold back watches while other calls pass. */
export async function startWatchProxy(server: ApiServer) {
  const agent = new Agent({ keepAlive: true, ca: readFileSync(server.caFile) });
  const watches = new Set<IncomingMessage>();
  let holding = false;

  const proxy = createServer((incoming, outgoing) => {
    const headers = { ...incoming.headers, authorization: `Bearer ${server.token}` };
    const upstream = request(server.url + incoming.url, { method: incoming.method, headers, agent }, (answer) => {
      outgoing.writeHead(answer.statusCode!, answer.headers).flushHeaders();
      answer.on("data", (chunk) => outgoing.write(chunk));
      answer.on("end", () => outgoing.end()).on("error", () => outgoing.destroy());
      if (!incoming.url!.includes("watch=")) return;
      watches.add(answer);
      outgoing.on("close", () => {
        watches.delete(answer);
        answer.destroy();
      });
      if (holding) answer.pause();
    });
    incoming.pipe(upstream.on("error", () => outgoing.destroy()));
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`;

  return {
    url,
    kubeconfig: server.writeKubeconfig({}, url),
    hold() {
      holding = true;
      for (const watch of watches) watch.pause();
    },
    release() {
      holding = false;
      for (const watch of watches) watch.resume();
    },
    close() {
      proxy.close().closeAllConnections();
      agent.destroy();
    },
  };
}
