import { isIP } from "node:net";

/** PEM texts. `cert` holds the certificate and then its CA. */
export interface KeyPair {
  readonly cert: string;
  readonly key: string;
}

export interface CertificateRequest {
  /** DNS names and IP addresses. */
  readonly hosts: readonly string[];
  readonly notBefore: Date;
  readonly notAfter: Date;
  /** Makes a client's certificate for this subject, such as `CN=jane, O=team`, instead of a server's. */
  readonly client?: string;
}

const ALGORITHM = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };

/** Makes a new CA and signs one certificate with it. The CA's key is dropped, so nobody can steal it to sign another. */
export async function issue({ hosts, notBefore, notAfter, client }: CertificateRequest): Promise<KeyPair> {
  // These are large, and most replicas never issue. The second needs the first.
  await import("reflect-metadata");
  const x509 = await import("@peculiar/x509");
  const { KeyUsageFlags, ExtendedKeyUsage } = x509;

  const newKeys = (): Promise<CryptoKeyPair> => crypto.subtle.generateKey(ALGORITHM, true, ["sign", "verify"]);
  const [caKeys, keys] = await Promise.all([newKeys(), newKeys()]);
  // Two CAs are trusted at once during a renewal, and OpenSSL picks an issuer by its name.
  const issuer = `CN=postern-ca-${crypto.randomUUID().slice(0, 8)}`;
  const signed = { issuer, notBefore, notAfter, signingAlgorithm: ALGORITHM, signingKey: caKeys.privateKey };
  const names = hosts.map((value) => ({ type: isIP(value) ? ("ip" as const) : ("dns" as const), value }));

  const ca = await x509.X509CertificateGenerator.create({
    ...signed,
    subject: issuer,
    publicKey: caKeys.publicKey,
    extensions: [
      new x509.BasicConstraintsExtension(true, 0, true),
      new x509.KeyUsagesExtension(KeyUsageFlags.keyCertSign, true),
      await x509.SubjectKeyIdentifierExtension.create(caKeys.publicKey),
    ],
  });
  const certificate = await x509.X509CertificateGenerator.create({
    ...signed,
    subject: client ?? "CN=postern",
    publicKey: keys.publicKey,
    extensions: [
      new x509.BasicConstraintsExtension(false, undefined, true),
      new x509.KeyUsagesExtension(KeyUsageFlags.digitalSignature, true),
      new x509.ExtendedKeyUsageExtension([client ? ExtendedKeyUsage.clientAuth : ExtendedKeyUsage.serverAuth]),
      await x509.AuthorityKeyIdentifierExtension.create(caKeys.publicKey),
      ...(names.length > 0 ? [new x509.SubjectAlternativeNameExtension(names)] : []),
    ],
  });
  const key = x509.PemConverter.encode(await crypto.subtle.exportKey("pkcs8", keys.privateKey), "PRIVATE KEY");
  return { cert: `${certificate.toString("pem")}\n${ca.toString("pem")}\n`, key: `${key}\n` };
}

/** Each certificate in a PEM text, ending in a line break. */
export function certificatesIn(pem: string): string[] {
  const blocks = pem.replaceAll("\r", "").match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g);
  return (blocks ?? []).map((block) => `${block}\n`);
}

export function caOf({ cert }: KeyPair): string {
  return certificatesIn(cert).at(-1) as string;
}
