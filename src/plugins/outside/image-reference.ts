export interface ImageReference {
  /** Docker Hub is `index.docker.io`. */
  readonly registry: string;
  readonly repository: string;
  /** `latest` if the reference has neither a tag nor a digest. Empty beside a digest, which alone counts. */
  readonly tag: string;
  readonly digest: string;
}

export const DOCKER_HUB = "index.docker.io";
const LONGEST = 1024;
const PARTS = /^([^@]+?)(?::([\w.-]{1,128}))?(?:@(sha256:[\da-f]{64}))?$/;
const REGISTRY = /^(?:[\w.-]+|\[[\da-fA-F:.]+\])(?::\d+)?$/;
const REPOSITORY = /^[a-z\d_./-]{1,255}$/;

/** As container runtimes read an image's name. */
export function parseImageReference(text: string): ImageReference | undefined {
  const [, name, tag = "latest", digest = ""] = (text.length <= LONGEST && PARTS.exec(text)) || [];
  if (!name) return undefined;
  const [first = "", ...rest] = name.split("/");
  const namesRegistry = rest.length > 0 && (/[.:]/.test(first) || first === "localhost");
  const registry = namesRegistry && first !== "docker.io" ? first : DOCKER_HUB;
  const path = namesRegistry ? rest.join("/") : name;
  if (!REGISTRY.test(registry) || !REPOSITORY.test(path)) return undefined;
  const repository = registry === DOCKER_HUB && !path.includes("/") ? `library/${path}` : path;
  return { registry, repository, tag: digest ? "" : tag, digest };
}
