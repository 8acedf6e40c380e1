// Keyless signatures from Sigstore's mock certificate authority and logs.
import { generateKeyPairSync } from "node:crypto";
import { createRequire } from "node:module";
import { base64, envelope, keyPair, type Registry, sha256, simpleSigning } from "../../plugins/images/registry.ts";

// It is installed beside the runtimes, as it needs older @peculiar packages than Postern does. A newer pkijs
// than the one pinned there makes it write empty signatures for its certificate log.
const fromRuntimes = createRequire(new URL("../../runtimes/package.json", import.meta.url));
const { initializeCA, initializeCTLog, initializeTLog } = fromRuntimes("@sigstore/mock");

const ISSUER_OID = "1.3.6.1.4.1.57264.1.8";
const fromHex = (hex) => base64(Buffer.from(hex, "hex"));
const digestOf = (content) => ({ algorithm: "sha256", value: sha256(content) });

export async function startSigstore() {
  const fresh = () => generateKeyPairSync("ec", { namedCurve: "P-256" });
  const ctLog = await initializeCTLog(fresh());
  const authority = await initializeCA(fresh(), ctLog);
  const log = await initializeTLog("https://log.example", fresh());
  const validFor = { start: "2020-01-01T00:00:00Z" };
  const trust = ({ publicKey }) => ({
    baseUrl: "https://log.example",
    hashAlgorithm: "SHA2_256",
    logId: { keyId: fromHex(sha256(publicKey)) },
    publicKey: { rawBytes: base64(publicKey), keyDetails: "PKIX_ECDSA_P256_SHA_256", validFor },
  });
  const certChain = { certificates: [{ rawBytes: base64(authority.rootCertificate) }] };
  const root = { certificateAuthorities: [{ certChain, validFor }], tlogs: [trust(log)], ctlogs: [trust(ctLog)] };

  async function sign(format, registry: Registry, repository, digest, { subject, issuer, isLogged = true }) {
    const key = keyPair();
    const certificate = await authority.issueCertificate({
      publicKey: key.publicKey.export({ type: "spki", format: "der" }),
      subjectAltName: subject,
      extensions: [{ oid: ISSUER_OID, value: issuer }],
    });
    const pem = `-----BEGIN CERTIFICATE-----\n${base64(certificate)}\n-----END CERTIFICATE-----\n`;
    const record = async (kind, spec) => Object.values(await log.log({ apiVersion: "0.0.1", kind, spec }))[0] as any;

    if (format === "tag") {
      const payload = simpleSigning(digest);
      const content = key.sign(payload);
      const spec = { data: { hash: digestOf(payload) }, signature: { content, publicKey: { content: base64(pem) } } };
      const { verification, ...Payload } = await record("hashedrekord", spec);
      const receipt = JSON.stringify({ SignedEntryTimestamp: verification.signedEntryTimestamp, Payload });
      return registry.attachTagged(repository, digest, "sig", payload, {
        "dev.cosignproject.cosign/signature": content,
        "dev.sigstore.cosign/certificate": pem,
        ...(isLogged && { "dev.sigstore.cosign/bundle": receipt }),
      });
    }

    const dsseEnvelope = envelope(key, digest);
    const entry = await record("dsse", {
      payloadHash: digestOf(Buffer.from(dsseEnvelope.payload, "base64")),
      signatures: [{ signature: dsseEnvelope.signatures[0].sig, verifier: base64(pem) }],
    });
    const { inclusionProof: proof, signedEntryTimestamp } = entry.verification;
    const logged = {
      logIndex: String(entry.logIndex),
      logId: { keyId: fromHex(entry.logID) },
      kindVersion: { kind: "dsse", version: "0.0.1" },
      integratedTime: String(entry.integratedTime),
      inclusionPromise: { signedEntryTimestamp },
      inclusionProof: { ...proof, rootHash: fromHex(proof.rootHash), checkpoint: { envelope: proof.checkpoint } },
      canonicalizedBody: entry.body,
    };
    const verificationMaterial = {
      certificate: { rawBytes: base64(certificate) },
      tlogEntries: isLogged ? [logged] : [],
    };
    return registry.attachBundle(repository, digest, { verificationMaterial, dsseEnvelope });
  }
  return { trustedRoot: JSON.stringify(root), sign };
}
