/** Takes the place of sigstore.ts where Node's crypto is not to be had. */
export function sigstoreVerifier(): never {
  throw new Error(
    "keyless signatures need Sigstore's library, which this runtime cannot run: use publicKeys, or Node or Bun",
  );
}
