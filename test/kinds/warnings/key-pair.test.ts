import "reflect-metadata";
import { KeyObject } from "node:crypto";
import { X509CertificateGenerator } from "@peculiar/x509";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { keyInCertificate, keyInRequest, sequenceIn } from "../../../src/kube/values/pem.ts";
import { writesOfKind } from "../support/manifest.ts";

const EC = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
const RSA = { name: "RSASSA-PKCS1-v1_5", modulusLength: 2048, publicExponent: Uint8Array.of(1, 0, 1), hash: "SHA-256" };

async function pairOf(signingAlgorithm) {
  const keys = await crypto.subtle.generateKey(signingAlgorithm, true, ["sign", "verify"]);
  const certificate = await X509CertificateGenerator.createSelfSigned({ name: "CN=web", keys, signingAlgorithm });
  const key = (type) => KeyObject.from(keys.privateKey).export({ type, format: "pem" });
  return { certificate: certificate.toString("pem"), der: atob(certificate.toString("base64")), key };
}

const [ec, otherEc, rsa] = await Promise.all([EC, EC, RSA].map(pairOf));

describe("a TLS Secret", () => {
  const secrets = writesOfKind("v1/Secret", { type: "kubernetes.io/tls" });
  const holding = (certificate, key) => ({ stringData: { "tls.crt": certificate, "tls.key": key } });

  secrets.warns("an EC pair", holding(ec.certificate, ec.key("sec1")));
  secrets.warns("an RSA pair", holding(rsa.certificate, rsa.key("pkcs1")));
  secrets.warns("a pair in PKCS #8, with CRLF", holding(rsa.certificate, rsa.key("pkcs8").replaceAll("\n", "\r\n")));
  secrets.warns("a placeholder", holding("", ""), "the key pair");
  secrets.warns("a pair the wrong way round", holding(ec.key("sec1"), ec.certificate), "the key pair");
  secrets.warns("another certificate's key", holding(ec.certificate, otherEc.key("pkcs8")), "the key pair");
  secrets.warns("a key of another type", holding(rsa.certificate, ec.key("pkcs8")), "the key pair");
});

test("a damaged certificate gives parts of itself, or nothing", () => {
  const damage = fc.tuple(fc.nat(ec.der.length), fc.nat(40), fc.uint8Array({ maxLength: 6 }));
  fc.assert(
    fc.property(damage, ([at, length, bytes]) => {
      const der = ec.der.slice(0, at) + String.fromCharCode(...bytes) + ec.der.slice(at + length);
      for (const part of [...sequenceIn(der), keyInCertificate(der), keyInRequest(der)])
        expect(der).toContain(part ?? "");
    }),
    { seed: 1, numRuns: 2000 },
  );
});
