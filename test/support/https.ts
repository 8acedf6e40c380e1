import { once } from "node:events";
import { type RequestOptions, request } from "node:https";
import { Readable } from "node:stream";

/** One HTTPS call to loopback, on a connection of its own unless `agent` is given. With a `body` it is a POST. */
export async function call(port: number, path: string, { body, ...options }: RequestOptions & { body?: unknown }) {
  const method = body === undefined ? "GET" : "POST";
  const headers = { "content-type": "application/json", ...options.headers };
  const outgoing = request({ host: "127.0.0.1", port, path, method, agent: false, ...options, headers });
  if (body instanceof Readable) body.pipe(outgoing);
  else outgoing.end(typeof body === "object" ? JSON.stringify(body) : body);
  const [response] = await once(outgoing, "response");
  // A refusal may close the connection before the whole body has been sent.
  outgoing.on("error", () => {});
  const serial = response.socket.getPeerCertificate()?.serialNumber;
  const text = (await response.setEncoding("utf8").toArray()).join("");
  const json = response.headers["content-type"]?.includes("json") ? JSON.parse(text) : undefined;
  return {
    status: response.statusCode,
    headers: response.headers,
    text,
    json,
    serial,
    reused: outgoing.reusedSocket,
  };
}
