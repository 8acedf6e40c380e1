import type { Kinds } from "../../kube/objects.ts";
import { keyInCertificate, pemBlocks, sequenceIn } from "../../kube/values/pem.ts";
import type { Advice } from "../advice/advice.ts";

/** What the shortest form of a private key has besides its secret, which is no longer than the public key. */
const WRAPPING_BYTES = 16;

export function warnOfKeyPair({ type, data = {} }: Kinds["v1/Secret"], advice: Advice): void {
  if (type !== "kubernetes.io/tls") return;
  const firstBlock = (key: string, kind: RegExp): string | undefined =>
    pemBlocks(atob(data[key] ?? "")).find((block) => kind.test(block.type))?.der;
  const publicKey = keyInCertificate(firstBlock("tls.crt", /^CERTIFICATE$/) ?? "");
  const privateKey = firstBlock("tls.key", /^(?:(?!ENCRYPTED).* )?PRIVATE KEY$/);

  if (!publicKey) advice.warn("data[tls.crt]", "it holds no certificate in PEM");
  else if (!privateKey || sequenceIn(privateKey).length === 0) {
    advice.warn("data[tls.key]", "it holds no private key in PEM");
  } else if (!mayBePair(publicKey, privateKey)) {
    advice.warn("data[tls.key]", "it is not the key of the first certificate");
  }
}

/** A private key repeats its public half, except in the shortest forms, which would take arithmetic to compare. */
function mayBePair(publicKey: string, privateKey: string): boolean {
  const [modulus, exponent] = sequenceIn(publicKey);
  if (modulus && exponent) return privateKey.includes(modulus);
  return privateKey.length <= publicKey.length + WRAPPING_BYTES || privateKey.includes(publicKey);
}
