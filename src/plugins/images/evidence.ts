// Finds what cosign has stored beside an image, in either of its formats. Nothing here is trusted yet.
import { isObject, type Json, type JsonObject } from "../../kube/json.ts";
import { PlainFailure } from "../../pipeline/hooks/secrets.ts";
import { type Content, jsonIn, objectsIn, type Repository } from "../outside/registry.ts";

/** The predicate type of the statement that cosign 3 writes for a plain signature. */
export const SIGNATURE = "https://sigstore.dev/cosign/sign/v1";

/** What a signer says, if the signature turns out to be theirs. */
export interface Claim {
  /** The images that it is about. */
  readonly digests: readonly string[];
  readonly predicateType: Json | undefined;
  readonly annotations: JsonObject;
  /** An in-toto statement, or the payload of a signature in the older format. */
  readonly statement: JsonObject;
}

export interface Evidence {
  readonly claim: Claim;
  /** The bytes that were signed. The claim is read from these alone. */
  readonly message: Uint8Array<ArrayBuffer>;
  /** In base64. */
  readonly signatures: readonly string[];
  /** For a keyless check: the bundle itself, or the parts that the older format has in place of one. */
  readonly source: { readonly bundle: JsonObject } | TaggedSource;
}

export interface TaggedSource {
  readonly payload: Content;
  readonly annotations: JsonObject;
  readonly isEnvelope: boolean;
}

/** Fetched on demand, so that a search can stop at the first that holds. */
export type Lead = () => Promise<Evidence | undefined>;

const BUNDLE_TYPE = "application/vnd.dev.sigstore.bundle";
const IN_TOTO = "application/vnd.in-toto+json";

/** The layers under the tag `sha256-….sig`, or `.att` for attestations. */
export async function taggedLeads(repository: Repository, digest: string, predicateType: string): Promise<Lead[]> {
  const isEnvelope = predicateType !== SIGNATURE;
  const manifest = await repository.findManifest(`${digest.replace(":", "-")}.${isEnvelope ? "att" : "sig"}`);
  const layers = objectsIn(manifest?.json.layers).filter((layer) => mayBe(layer, "predicateType", predicateType));
  // cosign appends, and the newest is the likeliest to be under a current key.
  return layers.reverse().map((layer) => async () => {
    const payload = await repository.jsonBlob(String(layer.digest));
    const source = { payload, annotations: objectAt(layer, "annotations"), isEnvelope };
    return isEnvelope ? { ...fromEnvelope(payload.json), source } : fromSimpleSigning(source);
  });
}

/** The bundles among the image's referrers. `predicateType` is absent to take any. */
export async function bundleLeads(repository: Repository, digest: string, predicateType?: string): Promise<Lead[]> {
  const isWanted = (descriptor: JsonObject): boolean =>
    mayBe(descriptor, "dev.sigstore.bundle.predicateType", predicateType);
  const referrers = (await repository.referrers(digest)).filter((each) => mayBeBundle(each) && isWanted(each));
  return referrers.reverse().map((referrer) => async () => {
    const { json: manifest } = await repository.manifest(String(referrer.digest));
    const layer = objectsIn(manifest.layers).find(({ mediaType }) => String(mediaType).startsWith(BUNDLE_TYPE));
    if (!layer || !isWanted(manifest)) return undefined;
    const { json: bundle } = await repository.jsonBlob(String(layer.digest));
    return { ...fromEnvelope(objectAt(bundle, "dsseEnvelope")), source: { bundle } };
  });
}

export function bytesOf(base64: string): Uint8Array<ArrayBuffer> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

function fromSimpleSigning(source: TaggedSource): Evidence {
  const { bytes, json: statement } = source.payload;
  const digest = objectAt(objectAt(statement, "critical"), "image")["docker-manifest-digest"];
  const annotations = objectAt(statement, "optional");
  return {
    claim: { digests: [String(digest)], predicateType: SIGNATURE, annotations, statement },
    message: bytes,
    signatures: [String(source.annotations["dev.cosignproject.cosign/signature"])],
    source,
  };
}

/** DSSE signs the payload together with its type. */
function fromEnvelope({ payloadType, payload, signatures }: JsonObject): Omit<Evidence, "source"> {
  if (payloadType !== IN_TOTO || typeof payload !== "string") throw new PlainFailure("it holds no in-toto statement");
  const body = bytesOf(payload);
  const header = new TextEncoder().encode(`DSSEv1 ${IN_TOTO.length} ${IN_TOTO} ${body.length} `);
  const message = new Uint8Array(header.length + body.length);
  message.set(header);
  message.set(body, header.length);

  const statement = jsonIn(body);
  const subjects = objectsIn(statement.subject);
  const digests = subjects.map((subject) => `sha256:${objectAt(subject, "digest").sha256}`);
  const annotations = subjects.length === 1 ? objectAt(subjects[0] as JsonObject, "annotations") : {};
  return {
    claim: { digests, predicateType: statement.predicateType, annotations, statement },
    message,
    signatures: objectsIn(signatures).map(({ sig }) => String(sig)),
  };
}

/** Under the fallback tag, cosign lists a bundle with the type of its empty configuration. */
function mayBeBundle({ artifactType = BUNDLE_TYPE }: JsonObject): boolean {
  return String(artifactType).startsWith(BUNDLE_TYPE) || artifactType === "application/vnd.oci.empty.v1+json";
}

/** An annotation is not signed. It only spares the download of a large attestation of another type. */
function mayBe(descriptor: JsonObject, annotation: string, predicateType: string | undefined): boolean {
  const hint = objectAt(descriptor, "annotations")[annotation];
  // Older releases of cosign note the short name that was typed, such as `spdx`.
  return !predicateType || typeof hint !== "string" || !hint.includes(":") || hint === predicateType;
}

function objectAt(holder: JsonObject, key: string): JsonObject {
  const value = holder[key];
  return isObject(value) ? value : {};
}
