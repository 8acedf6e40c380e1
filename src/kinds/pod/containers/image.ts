export const PULL_POLICIES: readonly string[] = ["Always", "IfNotPresent", "Never"];

const HOST_PART = "[a-zA-Z0-9](?:[-a-zA-Z0-9]*[a-zA-Z0-9])?";
const REGISTRY = `(?:${HOST_PART}(?:\\.${HOST_PART})*|\\[[a-fA-F0-9:]+\\])(?::\\d+)?`;
const PATH_PART = "[a-z0-9]+(?:(?:[._]|__|-+)[a-z0-9]+)*";
const DIGEST = "sha256:[a-f0-9]{64}|sha384:[a-f0-9]{96}|sha512:[a-f0-9]{128}";
const LATEST = new RegExp(`^(?:(${REGISTRY})/)?(${PATH_PART}(?:/${PATH_PART})*)(?::latest(?:@(?:${DIGEST}))?)?$`);
const MAX_PATH = 255;

/** Always for a well-formed reference to `latest`, which is what no tag and no digest mean. */
export function defaultPullPolicy(image = ""): string {
  const hasOtherTag = image.lastIndexOf(":") > image.lastIndexOf("/") && !image.includes(":latest");
  if (hasOtherTag || image.length > 1000 || /^[a-f0-9]{64}$/.test(image)) return "IfNotPresent";
  const [, first, rest] = LATEST.exec(image) ?? [];
  return rest && repositoryOf(first, rest).length <= MAX_PATH ? "Always" : "IfNotPresent";
}

/** The path within the registry. Docker Hub's official images are under `library/`. */
function repositoryOf(first: string | undefined, rest: string): string {
  if (first && !/[.:A-Z]|^localhost$/.test(first)) return `${first}/${rest}`;
  const isDockerHub = !first || first === "docker.io" || first === "index.docker.io";
  return isDockerHub && !rest.includes("/") ? `library/${rest}` : rest;
}
