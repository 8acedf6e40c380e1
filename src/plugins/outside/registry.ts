// Reads images as the OCI distribution specification has it. Errors are in our own words, and hold no credential.
import { isObject, type JsonObject } from "../../kube/json.ts";
import { parseJson } from "../../kube/json-text.ts";
import { PlainFailure } from "../../pipeline/hooks/secrets.ts";
import { type Answer, fetchIf, RefusedCall, type UrlGuard } from "./fetch.ts";
import type { ImageReference } from "./image-reference.ts";

const MANIFEST_TYPES = [
  "application/vnd.oci.image.index.v1+json",
  "application/vnd.oci.image.manifest.v1+json",
  "application/vnd.docker.distribution.manifest.list.v2+json",
  "application/vnd.docker.distribution.manifest.v2+json",
].join(", ");

const DIGEST = /^sha256:[\da-f]{64}$/;
const LOOPBACK = /^(?:localhost|127(?:\.\d{1,3}){3}|\[::1\])(?::\d+)?$/;
const MOST_REFERRER_PAGES = 4;

/** The registry is down, slow or throttling. Any other error is its answer about the image. */
export class RegistryOutage extends PlainFailure {}

export interface Access {
  /** Asked about the registry itself, its token service, and wherever it redirects to. */
  readonly guard: UrlGuard;
  readonly signal: AbortSignal;
  /** `user:password`, in base64. */
  readonly login?: string;
}

export interface Content {
  readonly bytes: Uint8Array<ArrayBuffer>;
  /** Computed from the bytes, not taken from the registry. */
  readonly digest: string;
  readonly json: JsonObject;
}

export function isLoopback(host: string): boolean {
  return LOOPBACK.test(host);
}

/** One repository of a registry, for as long as one piece of work takes. */
export class Repository {
  readonly #access: Access;
  readonly #registry: string;
  readonly #name: string;
  readonly #base: string;
  #authorization: string | undefined;

  constructor({ registry, repository }: Pick<ImageReference, "registry" | "repository">, access: Access) {
    // A name such as `a/../../b` would lead out of the repository.
    if (repository.split("/").includes("..")) throw new PlainFailure(`${repository} is not the name of a repository`);
    this.#access = access;
    this.#registry = registry;
    this.#name = repository;
    this.#base = `${isLoopback(registry) ? "http" : "https"}://${registry}/v2/${repository}`;
  }

  async manifest(tagOrDigest: string): Promise<Content> {
    return (await this.findManifest(tagOrDigest)) ?? this.#missing(tagOrDigest);
  }

  findManifest(tagOrDigest: string): Promise<Content | undefined> {
    return this.#content("manifests", tagOrDigest);
  }

  async jsonBlob(digest: string): Promise<Content> {
    if (!DIGEST.test(digest))
      throw new PlainFailure("the registry named content by something that is no SHA-256 digest");
    return (await this.#content("blobs", digest)) ?? this.#missing(digest);
  }

  /** The descriptors of what is attached to a manifest: from the referrers API, or else from its fallback tag. */
  async referrers(digest: string): Promise<JsonObject[]> {
    let url: string | undefined = `${this.#base}/referrers/${digest}`;
    const found: JsonObject[][] = [];
    while (url && found.length < MOST_REFERRER_PAGES) {
      const answer = await this.#get(url);
      if (answer.status !== 200) break;
      found.push(objectsIn(jsonIn(answer.body).manifests));
      url = nextPage(answer, url);
    }
    if (found.length > 0) return found.flat();
    return objectsIn((await this.findManifest(digest.replace(":", "-")))?.json.manifests);
  }

  async #content(collection: string, identifier: string): Promise<Content | undefined> {
    if (!DIGEST.test(identifier) && !/^\w[\w.-]*$/.test(identifier)) {
      throw new PlainFailure("expected a tag or a SHA-256 digest");
    }
    const { status, body } = await this.#get(`${this.#base}/${collection}/${identifier}`);
    if (status === 404) return undefined;
    if (status === 401 || status === 403) throw this.#noAccess(status);
    if (status !== 200) throw new PlainFailure(`${this.#registry} answered ${status} for ${this.#name}`);
    const digest = await digestOf(body);
    if (DIGEST.test(identifier) && digest !== identifier) {
      throw new PlainFailure(`what ${this.#registry} gave for ${identifier} has another digest`);
    }
    return { bytes: body, digest, json: jsonIn(body) };
  }

  async #get(url: string): Promise<Answer> {
    const answer = await this.#call(url, this.#authorization);
    if (answer.status !== 401 || this.#authorization) return answer;
    this.#authorization = await this.#meet(answer.headers.get("www-authenticate") ?? "", new URL(answer.url).origin);
    return this.#call(url, this.#authorization);
  }

  /** The header that answers a challenge. The login goes only where the registry itself says, not a host that it redirects to. */
  async #meet(challenge: string, challenger: string): Promise<string> {
    const { login } = this.#access;
    const basic = login && challenger === new URL(this.#base).origin ? `Basic ${login}` : undefined;
    const parameter = (name: string): string => new RegExp(`\\b${name}="([^"]*)"`).exec(challenge)?.[1] ?? "";
    if (!/^bearer /i.test(challenge) || !URL.canParse(parameter("realm"))) {
      if (basic) return basic;
      throw this.#noAccess(401);
    }
    const url = new URL(parameter("realm"));
    url.searchParams.set("scope", `repository:${this.#name}:pull`);
    url.searchParams.set("service", parameter("service"));
    const { status, body } = await this.#call(url.href, basic);
    const { token, access_token: accessToken } = status === 200 ? jsonIn(body) : ({} as JsonObject);
    const bearer = token || accessToken;
    if (typeof bearer !== "string" || !/^[!-~]+$/.test(bearer)) throw this.#noAccess(status);
    return `Bearer ${bearer}`;
  }

  async #call(url: string, authorization: string | undefined): Promise<Answer> {
    const { guard, signal } = this.#access;
    const headers = { accept: MANIFEST_TYPES, ...(authorization && { authorization }) };
    const answer = await fetchIf(guard, url, { headers, signal }).catch((error) => {
      if (error instanceof PlainFailure || error instanceof RefusedCall) throw new PlainFailure(error.message);
      throw new RegistryOutage(
        `the registry ${this.#registry} ${signal.aborted ? "is too slow" : "cannot be reached"}`,
      );
    });
    if (answer.status === 429) throw new RegistryOutage(`the registry ${this.#registry} is throttling requests (429)`);
    if (answer.status >= 500 || answer.status === 408) {
      throw new RegistryOutage(`the registry ${this.#registry} is out of order (${answer.status})`);
    }
    return answer;
  }

  #noAccess(status: number): Error {
    const who = this.#access.login ? "with the credentials given" : "without credentials";
    return new PlainFailure(`${this.#registry} does not let ${this.#name} be read ${who} (${status})`);
  }

  #missing(identifier: string): never {
    throw new PlainFailure(`${this.#registry} has no ${identifier} in ${this.#name}`);
  }
}

/** The objects in what should be a list of them. */
export function objectsIn(list: unknown): JsonObject[] {
  return Array.isArray(list) ? list.filter(isObject) : [];
}

export function jsonIn(bytes: Uint8Array): JsonObject {
  try {
    const content = parseJson(new TextDecoder().decode(bytes));
    if (isObject(content)) return content;
  } catch {
    // A parser's error would quote the content, which may be a token.
  }
  throw new PlainFailure("the registry gave something that is no JSON object");
}

export async function digestOf(bytes: Uint8Array<ArrayBuffer>): Promise<string> {
  const hash = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return `sha256:${Array.from(hash, (byte) => byte.toString(16).padStart(2, "0")).join("")}`;
}

/** Only on the same host, since the next request carries the token. */
function nextPage({ headers }: Answer, url: string): string | undefined {
  const link = /<([^<>]*)>; *rel="?next/.exec(headers.get("link") ?? "")?.[1];
  const next = link && URL.canParse(link, url) ? new URL(link, url) : undefined;
  return next?.origin === new URL(url).origin ? next.href : undefined;
}
