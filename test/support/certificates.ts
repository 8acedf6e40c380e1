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

/** A loopback server's certificate, and as `ca` the intermediate that signed it. Nobody has the root. */
export async function makeCertificateUnderIntermediate() {
  await import("reflect-metadata");
  const x509 = await import("@peculiar/x509");
  const signingAlgorithm = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
  const newKeys = () => crypto.subtle.generateKey(signingAlgorithm, true, ["sign", "verify"]);
  const [root, middle, leaf] = await Promise.all([newKeys(), newKeys(), newKeys()]);
  const sign = async (subject, { publicKey }, issuer, { privateKey: signingKey }, extensions) => {
    const fields = { subject, publicKey, issuer, signingKey, signingAlgorithm, extensions };
    return `${await x509.X509CertificateGenerator.create({ ...fields, notBefore: new Date(Date.now() - DAY) })}\n`;
  };
  const ca = await sign("CN=middle", middle, "CN=root", root, [new x509.BasicConstraintsExtension(true, 0, true)]);
  const cert = await sign("CN=leaf", leaf, "CN=middle", middle, [
    new x509.SubjectAlternativeNameExtension([{ type: "ip", value: "127.0.0.1" }]),
  ]);
  const key = x509.PemConverter.encode(await crypto.subtle.exportKey("pkcs8", leaf.privateKey), "PRIVATE KEY");
  return { ca, cert, key };
}
