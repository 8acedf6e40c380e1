// The one module that uses Sigstore's library, which needs Node's crypto. A Worker is built with no-sigstore.ts instead.

import { bundleFromJSON } from "@sigstore/bundle";
import { crypto } from "@sigstore/core";
import { TrustedRoot } from "@sigstore/protobuf-specs";
import { toSignedEntity, toTrustMaterial, Verifier } from "@sigstore/verify";
import { bytesOf } from "./evidence.ts";
import { sigstoreVerifier as refuseRuntime } from "./no-sigstore.ts";

// A P-256 key, and its signature of nothing.
const SAMPLE_KEY =
  "MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE/4Z81ayPh6zVeWb9SlmXrFWEmZssCMHVt+MRQ+ZFaffpXPISVOv61jhdFhg1wXo2to04AC6FdQiPmn+Q2flSZQ==";
const SAMPLE_SIGNATURE =
  "MEYCIQC9mYaoA+s7gF/GL4EHFp0iYsRMUH0JssgA25V+iNCGpwIhAND1I2wScGTnx+dQDLZG82GlX26MKbRsr0561SWcZEyC";

/** Checks a bundle's certificate, log entries, times and signature, and gives whom it certifies. Throws if any fails. */
export type BundleVerifier = (bundle: object, message: Uint8Array) => { issuer: string; subject: string };

export function sigstoreVerifier(trustedRoot: object): BundleVerifier {
  if (!verifiesSample()) refuseRuntime();
  const material = toTrustMaterial(TrustedRoot.fromJSON(trustedRoot));
  if (material.certificateAuthorities.length === 0) throw new Error("the trusted root has no certificateAuthorities");
  // Each kind of log that the root names must have recorded the signature.
  const verifier = new Verifier(material, {
    ctlogThreshold: Math.min(material.ctlogs.length, 1),
    tlogThreshold: Math.min(material.tlogs.length, 1),
  });
  return (bundle, message) => {
    const { identity } = verifier.verify(toSignedEntity(bundleFromJSON(bundle), message as never));
    return { issuer: identity?.extensions?.issuer ?? "", subject: identity?.subjectAlternativeName ?? "" };
  };
}

/** Deno loads the library, but its copy of Node's crypto then refuses every signature. */
function verifiesSample(): boolean {
  const key = crypto.createPublicKey(`-----BEGIN PUBLIC KEY-----\n${SAMPLE_KEY}\n-----END PUBLIC KEY-----`);
  return crypto.verify(new Uint8Array() as never, key, bytesOf(SAMPLE_SIGNATURE) as never);
}
