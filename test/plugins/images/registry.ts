// A registry on loopback that can misbehave, and signatures laid out as cosign writes them. test/e2e has the real ones.
import { createHash, generateKeyPairSync, sign } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";

const SIGNATURE = "https://sigstore.dev/cosign/sign/v1";
const IN_TOTO = "application/vnd.in-toto+json";
const BUNDLE = "application/vnd.dev.sigstore.bundle.v0.3+json";

export const sha256 = (content) => createHash("sha256").update(content).digest("hex");
export const base64 = (content) => Buffer.from(content).toString("base64");

export function keyPair(type: any = "ec", options: any = { namedCurve: "P-256" }, hash: string | null = "sha256") {
  const { publicKey, privateKey } = generateKeyPairSync(type, options);
  return {
    pem: publicKey.export({ type: "spki", format: "pem" }) as string,
    publicKey,
    sign: (message) => base64(sign(hash, Buffer.from(message), privateKey)),
  };
}

export const simpleSigning = (digest, optional = null) =>
  JSON.stringify({ critical: { image: { "docker-manifest-digest": digest } }, optional });

export function envelope(key, digest, predicateType = SIGNATURE, predicate = {}) {
  const body = JSON.stringify({ subject: [{ digest: { sha256: digest.slice(7) } }], predicateType, predicate });
  const sig = key.sign(`DSSEv1 ${IN_TOTO.length} ${IN_TOTO} ${Buffer.byteLength(body)} ${body}`);
  return { payloadType: IN_TOTO, payload: base64(body), signatures: [{ sig }] };
}

export type Registry = Awaited<ReturnType<typeof startRegistry>>;

export async function startRegistry({ hasReferrersApi = true } = {}) {
  const content = new Map<string, string>();
  const requests: { url: string; authorization?: string }[] = [];
  const registry = {
    host: "",
    requests,
    content,
    /** Answers a request in the registry's place, if it gives true. */
    intercept: (_request, _response): unknown => false,

    put(repository, collection, value, tag?) {
      const text = typeof value === "string" ? value : JSON.stringify(value);
      const digest = `sha256:${sha256(text)}`;
      for (const name of tag ? [digest, tag] : [digest]) content.set(`/v2/${repository}/${collection}/${name}`, text);
      return digest;
    },
    push: (repository, tag = "1", salt = "") => registry.put(repository, "manifests", { repository, tag, salt }, tag),

    /** Adds a layer under the tag that ends in `.sig` or `.att`. */
    attachTagged(repository, digest, suffix, payload, annotations = {}) {
      const tag = `${digest.replace(":", "-")}.${suffix}`;
      const { layers = [] } = JSON.parse(content.get(`/v2/${repository}/manifests/${tag}`) ?? "{}");
      const layer = { digest: registry.put(repository, "blobs", payload), annotations };
      registry.put(repository, "manifests", { layers: [...layers, layer] }, tag);
      return layer.digest;
    },
    attachBundle(repository, digest, bundle) {
      const layers = [
        { mediaType: BUNDLE, digest: registry.put(repository, "blobs", { mediaType: BUNDLE, ...bundle }) },
      ];
      const artifactType = hasReferrersApi ? BUNDLE : "application/vnd.oci.empty.v1+json";
      const descriptor = { artifactType, digest: registry.put(repository, "manifests", { layers }) };
      const path = `/v2/${repository}/${hasReferrersApi ? `referrers/${digest}` : `manifests/${digest.replace(":", "-")}`}`;
      const { manifests = [] } = JSON.parse(content.get(path) ?? "{}");
      content.set(path, JSON.stringify({ manifests: [...manifests, descriptor] }));
    },

    /** `signed` is the digest that the signature names. */
    sign(format: "tag" | "bundle", repository, digest, key, signed = digest) {
      if (format === "bundle") return registry.attest(format, repository, digest, envelope(key, signed));
      const payload = simpleSigning(signed);
      return registry.attachTagged(repository, digest, "sig", payload, {
        "dev.cosignproject.cosign/signature": key.sign(payload),
      });
    },
    attest(format: "tag" | "bundle", repository, digest, dsseEnvelope) {
      if (format === "tag") return registry.attachTagged(repository, digest, "att", dsseEnvelope);
      return registry.attachBundle(repository, digest, { verificationMaterial: { publicKey: {} }, dsseEnvelope });
    },
    close() {
      server.closeAllConnections();
      server.close();
    },
  };

  const server = createServer((request, response) => {
    requests.push({ url: request.url, authorization: request.headers.authorization });
    if (registry.intercept(request, response)) return;
    const none = hasReferrersApi && request.url.includes("/referrers/") ? '{"manifests":[]}' : undefined;
    const found = content.get(request.url) ?? none;
    response.writeHead(found ? 200 : 404).end(found);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  registry.host = `127.0.0.1:${(server.address() as any).port}`;
  return registry;
}
