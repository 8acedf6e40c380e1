// One image has many spellings. Rules are matched against the one that a container runtime would pull.
import { matchesGlob } from "../../kube/glob.ts";
import { DOCKER_HUB, type ImageReference, parseImageReference } from "../outside/image-reference.ts";

const HUB_ALIASES = ["docker.io", "registry-1.docker.io", "registry.hub.docker.com"];
const COMPONENT = /^[a-z\d](?:[a-z\d_.-]*[a-z\d])?$/;

export type ImageTest = (image: ImageReference) => boolean;

export function imageNamed(text: string): ImageReference | undefined {
  const [first = "", ...rest] = text.split("/");
  // No repository has a capital letter, so a runtime takes such a first part for a host.
  const isBareHost = rest.length > 0 && /[A-Z]/.test(first) && !/[.:]/.test(first);
  const parsed = parseImageReference(isBareHost ? `${first}:443/${rest.join("/")}` : text);
  if (!parsed?.repository.split("/").every((part) => COMPONENT.test(part))) return undefined;
  if (parsed.registry.includes("..") || !URL.canParse(`https://${parsed.registry}`)) return undefined;
  // URL lowers the case, drops the port 443, and spells an address in one way.
  const registry = canonicalHost(new URL(`https://${parsed.registry}`).host);
  return { ...parsed, registry, repository: inLibrary(registry, parsed.repository) };
}

/** As people write it, without a tag or digest. */
export function repositoryName({ registry, repository }: ImageReference): string {
  return `${registry === DOCKER_HUB ? "docker.io" : registry}/${repository}`;
}

/** Why a glob cannot stand for repositories, if it cannot. */
export function globFault(glob: string): string | undefined {
  const { host, path } = partsOf(glob);
  if (/[:@]/.test(path))
    return "a rule covers whole repositories: drop the tag or digest, and write a registry as HOST/*";
  if (host === DOCKER_HUB && !glob.includes("/") && glob.includes(".")) return "write a whole registry as HOST/*";
  // On any other registry, `acme*` would take `acme/app`.
  const [, stem] = (host === DOCKER_HUB && /^[^/]*\.[^/]*\/([^/*]+)\*+$/.exec(glob)) || [];
  if (stem) return `write docker.io/${stem}/* for an account, or docker.io/library/${stem}* for official images`;
  return /^[a-z\d_./*?-]+$/.test(path) ? undefined : "expected a name such as registry.example/team/*, in lower case";
}

/** The host and the path are matched apart, so that `*.example.com/app` does not take `elsewhere.org/a.example.com/app`. */
export function compileGlobs(globs: readonly string[]): ImageTest {
  const patterns = globs.map(partsOf);
  return ({ registry, repository }) =>
    patterns.some(({ host, path }) => matchesHost(host, registry) && matchesPath(path, registry, repository));
}

/** The host of a glob, which may itself have a wildcard. */
export function registryIn(glob: string): string {
  return partsOf(glob).host;
}

export function canonicalHost(written: string): string {
  const host = written
    .toLowerCase()
    .replace(/:443$/, "")
    .replace(/\.(:\d+)?$/, "$1");
  return HUB_ALIASES.includes(host) ? DOCKER_HUB : host;
}

function matchesHost(pattern: string, registry: string): boolean {
  return matchesGlob(pattern, registry) || (registry === DOCKER_HUB && matchesGlob(pattern, "docker.io"));
}

/** A glob whose host has a wildcard may turn out to be about Docker Hub. */
function matchesPath(pattern: string, registry: string, repository: string): boolean {
  return matchesGlob(pattern, repository) || matchesGlob(inLibrary(registry, pattern), repository);
}

function partsOf(glob: string): { host: string; path: string } {
  const name = glob.replace(/[:@]\*$/, "");
  if (name === "*" || name === "**") return { host: "*", path: "*" };
  const [first = "", ...rest] = name.split("/");
  const namesHost = rest.length > 0 && (/[.:A-Z]|^\*+$/.test(first) || first === "localhost");
  const host = namesHost ? canonicalHost(first) : DOCKER_HUB;
  const path = namesHost ? rest.join("/") : name;
  return { host, path: /^\*+$/.test(path) ? path : inLibrary(host, path) };
}

function inLibrary(registry: string, path: string): string {
  return registry === DOCKER_HUB && !path.includes("/") ? `library/${path}` : path;
}
