import { isObject, type JsonObject } from "../../kube/json.ts";
import { parseJson } from "../../kube/json-text.ts";
import { type Answer, fetchAllowed } from "./fetch.ts";
import type { ImageReference } from "./image-reference.ts";

const MANIFEST_TYPES = [
  "application/vnd.oci.image.index.v1+json",
  "application/vnd.oci.image.manifest.v1+json",
  "application/vnd.docker.distribution.manifest.list.v2+json",
  "application/vnd.docker.distribution.manifest.v2+json",
].join(", ");

const LOOPBACK = /^(?:localhost|127\.0\.0\.1|\[::1\])(?::\d+)?$/;

export interface Document {
  readonly content: JsonObject;
  /** Computed from the bytes, not taken from the registry. */
  readonly digest: string;
}

/** Reads one repository of an OCI registry, without credentials. */
export class Repository {
  readonly #allowedHosts: readonly string[];
  readonly #signal: AbortSignal;
  readonly #name: string;
  readonly #base: string;
  #token: string | undefined;

  constructor({ registry, repository }: ImageReference, allowedHosts: readonly string[], signal: AbortSignal) {
    this.#allowedHosts = allowedHosts;
    this.#signal = signal;
    this.#name = repository;
    this.#base = `${LOOPBACK.test(registry) ? "http" : "https"}://${registry}/v2/${repository}`;
  }

  manifest(tagOrDigest: string): Promise<Document> {
    return this.#document("manifests", tagOrDigest);
  }

  jsonBlob(digest: string): Promise<Document> {
    return this.#document("blobs", digest);
  }

  async #document(collection: string, identifier: string): Promise<Document> {
    const url = `${this.#base}/${collection}/${identifier}`;
    // A name such as `a/../../b` would lead out of the repository, and so would a digest that a registry made up.
    if (url.split("/").includes("..") || !/^[\w.:-]+$/.test(identifier)) throw new Error(`${url} names no image`);
    let answer = await this.#get(url);
    if (answer.status === 401 && !this.#token) {
      this.#token = await this.#anonymousToken(answer.headers.get("www-authenticate") ?? "");
      answer = await this.#get(url);
    }
    if (answer.status !== 200) throw new Error(`the registry answered ${answer.status} for ${url}`);
    const digest = await digestOf(answer.body);
    if (identifier.includes(":") && digest !== identifier) throw new Error(`the content of ${url} has another digest`);
    return { content: objectIn(answer), digest };
  }

  #get(url: string): Promise<Answer> {
    const headers = { accept: MANIFEST_TYPES, ...(this.#token && { authorization: `Bearer ${this.#token}` }) };
    return fetchAllowed(this.#allowedHosts, url, { headers, signal: this.#signal });
  }

  async #anonymousToken(challenge: string): Promise<string> {
    const parameter = (name: string): string | undefined => new RegExp(`\\b${name}="([^"]*)"`).exec(challenge)?.[1];
    const realm = /^bearer /i.test(challenge) && parameter("realm");
    if (!realm) throw new Error("the registry wants credentials, and Postern reads only public images");
    const url = new URL(realm);
    url.searchParams.set("scope", `repository:${this.#name}:pull`);
    url.searchParams.set("service", parameter("service") ?? "");
    const answer = await fetchAllowed(this.#allowedHosts, url.href, { signal: this.#signal });
    if (answer.status !== 200) throw new Error(`the registry gave no token for ${this.#name}: ${answer.status}`);
    const { token, access_token: accessToken } = objectIn(answer);
    return String(token ?? accessToken);
  }
}

function objectIn({ body }: Answer): JsonObject {
  const content = parseJson(new TextDecoder().decode(body));
  if (!isObject(content)) throw new Error("the registry's answer is no JSON object");
  return content;
}

async function digestOf(bytes: Uint8Array<ArrayBuffer>): Promise<string> {
  const hash = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return `sha256:${Array.from(hash, (byte) => byte.toString(16).padStart(2, "0")).join("")}`;
}
