// The one module that uses Sigstore's library, which needs Node's crypto. A Worker is built with no-sigstore.ts instead.
import { bundleFromJSON } from "@sigstore/bundle";
import { TrustedRoot } from "@sigstore/protobuf-specs";
import { toSignedEntity, toTrustMaterial, Verifier } from "@sigstore/verify";

/** Checks a bundle's certificate, log entries, times and signature, and gives whom it certifies. Throws if any fails. */
export type BundleVerifier = (bundle: object, message: Uint8Array) => { issuer: string; subject: string };

export function sigstoreVerifier(trustedRoot: object): BundleVerifier {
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
