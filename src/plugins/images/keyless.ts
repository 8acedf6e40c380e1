import { isObject, type JsonObject } from "../../kube/json.ts";
import { compilePattern } from "../../kube/pattern/pattern.ts";
import { hasMatch } from "../../kube/pattern/search.ts";
import { messageOf } from "../../kube/status.ts";
import { bytesOf, type Evidence, type TaggedSource } from "./evidence.ts";
import type { Signer } from "./keys.ts";
import { sigstoreVerifier } from "./sigstore.ts";

/** Whom a certificate must name. Each part is given exactly, or as an RE2 pattern that need not match the whole. */
export interface Identity {
  readonly issuer?: string;
  readonly issuerRegExp?: string;
  readonly subject?: string;
  readonly subjectRegExp?: string;
}

/** Whoever was certified as one of `identities` under `trustedRoot`. It throws if Sigstore's library cannot run here. */
export function certifiedSigner(identities: readonly Identity[], trustedRoot: JsonObject): Signer {
  const verify = sigstoreVerifier(trustedRoot);
  const tests = identities.map((identity) => ({
    isIssuer: testFor(identity.issuer, identity.issuerRegExp),
    isSubject: testFor(identity.subject, identity.subjectRegExp),
  }));
  return {
    async disowns(evidence) {
      try {
        const bundle = bundleOf(evidence);
        if (!bundle) return "it has no certificate";
        const { issuer, subject } = verify(bundle, evidence.message);
        if (tests.some(({ isIssuer, isSubject }) => isIssuer(issuer) && isSubject(subject))) return undefined;
        return `it was made by ${JSON.stringify(subject)} of ${JSON.stringify(issuer)}, who is not trusted`;
      } catch (error) {
        return `Sigstore does not vouch for it: ${messageOf(error).slice(0, 200)}`;
      }
    },
  };
}

function testFor(exact: string | undefined, source: string | undefined): (text: string) => boolean {
  if (exact || !source) return (text) => text === exact;
  const pattern = compilePattern(source);
  if (typeof pattern === "string") throw new Error(`${source} is no pattern: ${pattern}`);
  return (text) => hasMatch(pattern, text) === true;
}

function bundleOf({ source, signatures }: Evidence): JsonObject | undefined {
  if (!("bundle" in source)) return bundleFromTag(source, signatures[0]);
  const material = source.bundle.verificationMaterial;
  return isObject(material) && !material.publicKey ? source.bundle : undefined;
}

/** The older format holds the same facts as a bundle of version 0.1, in a layer's annotations. */
function bundleFromTag({ payload, annotations, isEnvelope }: TaggedSource, signature = ""): JsonObject | undefined {
  const annotation = (name: string): string => String(annotations[`dev.sigstore.cosign/${name}`] ?? "");
  const rawBytes = annotation("certificate").replace(/-----[^-]*-----|\s/g, "");
  if (!rawBytes) return undefined;
  const signedTimestamp = JSON.parse(annotation("rfc3161timestamp") || "{}").SignedRFC3161Timestamp;
  const messageDigest = { algorithm: "SHA2_256", digest: base64OfHex(payload.digest.slice("sha256:".length)) };
  return {
    mediaType: "application/vnd.dev.sigstore.bundle+json;version=0.1",
    verificationMaterial: {
      x509CertificateChain: { certificates: [{ rawBytes }] },
      tlogEntries: annotation("bundle") ? [logEntryIn(annotation("bundle"))] : [],
      timestampVerificationData: { rfc3161Timestamps: signedTimestamp ? [{ signedTimestamp }] : [] },
    },
    ...(isEnvelope ? { dsseEnvelope: payload.json } : { messageSignature: { messageDigest, signature } }),
  };
}

function logEntryIn(receipt: string): JsonObject {
  const { SignedEntryTimestamp: signedEntryTimestamp, Payload: entry } = JSON.parse(receipt);
  const { kind, apiVersion: version } = JSON.parse(new TextDecoder().decode(bytesOf(entry.body)));
  return {
    logIndex: String(entry.logIndex),
    logId: { keyId: base64OfHex(entry.logID) },
    kindVersion: { kind, version },
    integratedTime: String(entry.integratedTime),
    inclusionPromise: { signedEntryTimestamp },
    canonicalizedBody: entry.body,
  };
}

function base64OfHex(hex: string): string {
  return btoa(hex.replace(/../g, (pair) => String.fromCharCode(Number.parseInt(pair, 16))));
}
