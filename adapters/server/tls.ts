import { createPrivateKey, X509Certificate } from "node:crypto";
import { messageOf } from "../../src/kube/status.ts";
import type { Tls } from "./server.ts";

/** Throws unless these can be served. A runtime may accept a mismatched pair, and then fail every handshake. */
export function checkTls({ cert, key, clientCa }: Tls): void {
  const certificate = parse("certificate", () => new X509Certificate(cert));
  const privateKey = parse("key", () => createPrivateKey(key));
  if (!certificate.checkPrivateKey(privateKey)) throw new Error("the TLS key does not belong to the certificate");
  if (clientCa !== undefined) parse("client CA", () => new X509Certificate(clientCa));
}

/** When the first certificate in `pem` expires, in seconds since 1970. */
export function expiryOf(pem: string): number {
  return Date.parse(new X509Certificate(pem).validTo) / 1000;
}

function parse<T>(what: string, read: () => T): T {
  try {
    return read();
  } catch (cause) {
    throw new Error(`the TLS ${what} is not valid PEM: ${messageOf(cause)}`, { cause });
  }
}
