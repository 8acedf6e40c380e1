import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { connect } from "node:tls";
import { build } from "esbuild";
import { call } from "./https.ts";
import { freePorts, startProcess, until } from "./processes.ts";
import { program } from "./programs.ts";

/** One module from a folder's worker.js, resolved as wrangler resolves it. An import of Node's fails the build. */
export async function workerScript(folder: string): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [join(folder, "worker.js")],
    bundle: true,
    minify: true,
    format: "esm",
    platform: "browser",
    conditions: ["workerd", "worker", "browser"],
    write: false,
  });
  return outputFiles[0].text;
}

/** Serves a folder's worker.js over TLS, with none of Node's APIs. Its `fetch` reaches loopback only, and trusts `cas`. */
export async function startWorkerd(
  folder: string,
  { certificate, variables = {}, cas = [], port = 0, isCold = false },
) {
  port ||= (await freePorts(1))[0];
  const quote = JSON.stringify;
  const bindings = Object.entries(variables).map(([name, value]) => `(name = ${quote(name)}, text = ${quote(value)})`);
  writeFileSync(join(folder, "built-worker.js"), await workerScript(folder));
  writeFileSync(
    join(folder, "workerd.capnp"),
    `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (
      services = [
        (name = "main", worker = (
          modules = [(name = "worker", esModule = embed "built-worker.js")],
          compatibilityDate = "2025-09-01",
          bindings = [${bindings.join(", ")}])),
        (name = "internet", network = (allow = ["local"], tlsOptions = (trustedCertificates = ${quote(cas)})))
      ],
      sockets = [(name = "main", address = "127.0.0.1:${port}", service = "main", https = (options = (), tlsOptions = (
        keypair = (privateKey = ${quote(certificate.key)}, certificateChain = ${quote(certificate.cert)}))))]
    );`,
  );
  const workerd = startProcess(program("workerd"), ["serve", "workerd.capnp"], { cwd: folder });
  const probe = () => (isCold ? handshake(port, certificate.ca) : call(port, "/healthz", { ca: certificate.ca }));
  await until("workerd", () => !workerd.running() || probe());
  if (!workerd.running()) throw new Error(`workerd exited:\n${workerd.output()}`);
  return { ...workerd, port };
}

/** Shows that the Worker has started, and leaves its first request still to come. */
async function handshake(port: number, ca: string) {
  const socket = connect({ host: "127.0.0.1", port, ca });
  await once(socket, "secureConnect");
  return socket.end();
}
