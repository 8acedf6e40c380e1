import { contentOf, pemBlocks, sequenceIn } from "../../kube/values/pem.ts";
import { PlainFailure } from "../../pipeline/hooks/secrets.ts";
import { bytesOf, type Evidence } from "./evidence.ts";

/** Someone whose word counts. */
export interface Signer {
  /** Gives why the evidence is not theirs, or nothing if it is. */
  disowns(evidence: Evidence): Promise<string | undefined>;
}

interface Scheme {
  readonly key: EcKeyImportParams | RsaHashedImportParams | Algorithm;
  readonly signature: EcdsaParams | Algorithm;
  /** Of each half of an ECDSA signature. */
  readonly width?: number;
}

const ecdsa = (namedCurve: string, hash: string, width: number): Scheme => ({
  key: { name: "ECDSA", namedCurve },
  signature: { name: "ECDSA", hash },
  width,
});

// cosign 2 hashes with SHA-256 on every curve, and cosign 3 with the curve's own.
function schemes(): Scheme[] {
  return [
    ecdsa("P-256", "SHA-256", 32),
    ecdsa("P-384", "SHA-384", 48),
    ecdsa("P-384", "SHA-256", 48),
    ecdsa("P-521", "SHA-512", 66),
    ecdsa("P-521", "SHA-256", 66),
    { key: { name: "RSASSA-PKCS1-v1_5", hash: "SHA-256" }, signature: { name: "RSASSA-PKCS1-v1_5" } },
    { key: { name: "Ed25519" }, signature: { name: "Ed25519" } },
  ];
}

const MOST_SIGNATURES = 8;

/** The holder of any key in `pem`. It throws if there is none that can be used. */
export async function keyHolder(pem: string): Promise<Signer> {
  const blocks = pemBlocks(pem.replace(/^[ \t]+/gm, ""));
  if (blocks.length === 0 || blocks.some(({ type }) => type !== "PUBLIC KEY")) {
    throw new PlainFailure("expected the text of a public key, from -----BEGIN PUBLIC KEY----- on");
  }
  const keys = (await Promise.all(blocks.map(({ der }) => importKey(der)))).flat();
  return {
    async disowns({ message, signatures }) {
      for (const signature of signatures.slice(0, MOST_SIGNATURES)) {
        for (const [key, scheme] of keys) if (await verifies(key, scheme, signature, message)) return undefined;
      }
      return "it was not made with a trusted key";
    },
  };
}

/** Under each scheme that takes it. */
async function importKey(der: string): Promise<(readonly [CryptoKey, Scheme])[]> {
  const bytes = bytesOf(btoa(der));
  const attempts = schemes().map(
    async (scheme) => [await crypto.subtle.importKey("spki", bytes, scheme.key, false, ["verify"]), scheme] as const,
  );
  const keys = (await Promise.allSettled(attempts)).flatMap((each) =>
    each.status === "fulfilled" ? [each.value] : [],
  );
  if (keys.length === 0) throw new PlainFailure("expected an ECDSA, RSA or Ed25519 key");
  return keys;
}

async function verifies(key: CryptoKey, scheme: Scheme, base64: string, message: BufferSource): Promise<boolean> {
  try {
    const signature = scheme.width ? fixedWidth(atob(base64), scheme.width) : base64;
    return await crypto.subtle.verify(scheme.signature, key, bytesOf(signature), message);
  } catch {
    return false;
  }
}

/** cosign writes the two numbers of an ECDSA signature in DER, and WebCrypto wants them side by side. */
function fixedWidth(der: string, width: number): string {
  const numbers = sequenceIn(der).map((element) => contentOf(element).replace(/^\0+/, "").padStart(width, "\0"));
  return btoa(numbers.join(""));
}
