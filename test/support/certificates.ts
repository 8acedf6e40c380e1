import "reflect-metadata";
import * as x509 from "@peculiar/x509";

const ALGORITHM = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };

/** A certificate authority for one test. What it issues is good for servers on loopback, and for clients. */
export async function testAuthority(name = "test-ca") {
  const newKeys = () => crypto.subtle.generateKey(ALGORITHM, true, ["sign", "verify"]);
  const caKeys = await newKeys();
  const sign = async (subject: string, publicKey: CryptoKey, extensions: x509.Extension[]) => {
    const certificate = await x509.X509CertificateGenerator.create({
      subject: `CN=${subject}`,
      issuer: `CN=${name}`,
      notBefore: new Date(Date.now() - 60_000),
      notAfter: new Date(Date.now() + 86_400_000),
      signingAlgorithm: ALGORITHM,
      signingKey: caKeys.privateKey,
      publicKey,
      extensions,
    });
    return `${certificate.toString("pem")}\n`;
  };

  return {
    ca: await sign(name, caKeys.publicKey, [new x509.BasicConstraintsExtension(true, undefined, true)]),
    async issue(subject: string) {
      const { publicKey, privateKey } = await newKeys();
      const hosts = new x509.SubjectAlternativeNameExtension([
        { type: "ip", value: "127.0.0.1" },
        { type: "dns", value: "localhost" },
      ]);
      const key = x509.PemConverter.encode(await crypto.subtle.exportKey("pkcs8", privateKey), "PRIVATE KEY");
      return { cert: await sign(subject, publicKey, [hosts]), key: `${key}\n` };
    },
  };
}
