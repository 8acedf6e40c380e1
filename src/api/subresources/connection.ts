import type { Call } from "../cluster.ts";
import { refusal } from "../errors.ts";
import { flagOf } from "../registry/query.ts";
import { getStored } from "../registry/stored.ts";
import { admitConnection } from "../write/admit.ts";

const STREAMS = ["stdin", "stdout", "stderr", "tty"];

/** There is nothing to connect to. Admission still comes first, so that a rule against `exec` can be tested. */
export async function refuseConnection(call: Call): Promise<never> {
  const { resource, subresource } = call.request;
  if (subresource !== "log") await admitConnection(call, { apiVersion: "v1", ...optionsOf(call) });
  getStored(call);
  throw refusal(400, `Postern runs no containers, so it does not serve ${resource}/${subresource}`);
}

function optionsOf({ kind, request: { subresource, query, path } }: Call): object {
  if (subresource === "proxy") {
    const segmentsToProxy = kind.namespaced ? 8 : 6;
    const rest = `/${path.split("/").slice(segmentsToProxy).join("/")}`;
    return { kind: `${kind.kind}ProxyOptions`, ...(!path.endsWith("/proxy") && { path: rest }) };
  }
  if (subresource === "portforward") {
    const ports = query.getAll("ports").flatMap((list) => list.split(",").map(Number));
    return { kind: "PodPortForwardOptions", ...(ports.length > 0 && { ports }) };
  }
  const streams = Object.fromEntries(STREAMS.filter((name) => flagOf(query, name)).map((name) => [name, true]));
  const container = query.get("container");
  const shared = { ...streams, ...(container && { container }) };
  if (subresource === "attach") return { kind: "PodAttachOptions", ...shared };
  return { kind: "PodExecOptions", ...shared, command: query.has("command") ? query.getAll("command") : null };
}
