import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type CertificateRequest, caOf, issue } from "../../adapters/upkeep/issue.ts";

const DAY = 86_400_000;

/** PEM texts under a CA of their own: a loopback server's, or with `client: "CN=name"` a client's. */
export async function makeCertificate(request: Partial<CertificateRequest> = {}) {
  const [notBefore, notAfter] = [new Date(Date.now() - DAY), new Date(Date.now() + DAY)];
  const pair = await issue({ hosts: ["127.0.0.1", "localhost"], notBefore, notAfter, ...request });
  return { ...pair, ca: caOf(pair) };
}

/** The same, also written to tls.crt, tls.key and ca.crt in `directory`. */
export async function writeCertificate(directory: string, request: Partial<CertificateRequest> = {}) {
  const made = await makeCertificate(request);
  const [certFile, keyFile, caFile] = ["tls.crt", "tls.key", "ca.crt"].map((name) => join(directory, name));
  mkdirSync(directory, { recursive: true });
  writeFileSync(certFile, made.cert);
  writeFileSync(keyFile, made.key);
  writeFileSync(caFile, made.ca);
  return { ...made, certFile, keyFile, caFile };
}
