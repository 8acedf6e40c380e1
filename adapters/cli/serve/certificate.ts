import type { Family } from "../../../src/http/prometheus.ts";
import { messageOf } from "../../../src/kube/status.ts";
import type { Server, Tls } from "../../server/server.ts";
import { checkTls, expiryOf } from "../../server/tls.ts";
import { readText } from "../project/resources.ts";
import type { Context } from "./context.ts";
import type { Change } from "./reloads.ts";

interface Pems extends Partial<Tls> {
  /** The CA that signed `cert`. */
  readonly ca?: string;
}

/** The certificate in use, whether it comes from files or from the upkeep. */
export class Certificate {
  #pems: Pems = {};
  #server: Server | undefined;

  /** Reads the files that the configuration names, and follows their changes. */
  async followFiles({ project, server: { tls = {} }, reloads }: Context): Promise<void> {
    const files = (["cert", "key", "ca", "clientCa"] as const).flatMap((part) => {
      const file = tls[part];
      return file ? [[part, project.path(file)] as const] : [];
    });
    if (files.length === 0) return;
    const paths = files.map(([, file]) => file);
    const read = async (change?: Change): Promise<void> => {
      const pems = Object.fromEntries(files.map(([part, file]) => [part, readText(file, project.cwd)]));
      change?.confirm();
      await this.set(pems).catch((cause) => {
        throw new Error(`${paths.join(", ")}: ${messageOf(cause)}`, { cause });
      });
    };
    const watch = reloads.watch(paths);
    await read();
    reloads.follow("certificate", watch, read);
  }

  get tls(): Tls | undefined {
    return tlsOf(this.#pems);
  }

  /** Rejects, and changes nothing, if the result cannot be served. */
  async set(changed: Pems): Promise<void> {
    const pems = { ...this.#pems, ...changed };
    const tls = tlsOf(pems);
    if (tls) checkTls(tls);
    if (pems.ca) expiryOf(pems.ca);
    this.#pems = pems;
    if (tls) await this.#server?.setTls(tls);
  }

  /** `server` was started with `started`, and gets every change since. */
  async attach(server: Server, started: Tls | undefined): Promise<void> {
    this.#server = server;
    const { tls } = this;
    if (tls && (tls.cert !== started?.cert || tls.clientCa !== started.clientCa)) await server.setTls(tls);
  }

  families(): Family[] {
    const { cert, ca, clientCa } = this.#pems;
    const series = Object.entries({ serving: cert, ca, "client-ca": clientCa }).flatMap(([certificate, pem]) =>
      pem ? [[{ certificate }, expiryOf(pem)] as const] : [],
    );
    const help = "When the serving certificate and the CAs expire.";
    return [{ name: "postern_certificate_expiry_timestamp_seconds", type: "gauge", help, series }];
  }
}

function tlsOf({ cert, key, clientCa }: Pems): Tls | undefined {
  return cert === undefined || key === undefined ? undefined : { cert, key, clientCa };
}
