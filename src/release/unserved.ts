import { kindNameOf, type ObjectHeader, parseKindName } from "../kube/objects.ts";
import { suggest } from "../kube/suggest.ts";
import type { KindSchema, Schemas } from "../schema/schemas.ts";
import type { Release } from "./release.ts";
import { removalOf } from "./removed.ts";

type Names = Pick<ObjectHeader, "apiVersion" | "kind">;

/** Why a release does not serve a kind, and what to do instead. */
export function whyUnserved(names: Names, schemas: Schemas, release: Release): string {
  const { apiVersion, kind } = names;
  const versions = servedVersions(names, schemas, release);
  if (schemas.find(apiVersion, kind)) {
    const use = versions.length > 0 ? `use ${versions[0]}, or ` : "";
    return `${apiVersion} ${kind} is turned off on Kubernetes 1.${release.minor}: ${use}set ${apiVersion}=true in runtimeConfig if your cluster does`;
  }
  const removal = removalOf(apiVersion, kind);
  if (removal !== undefined && removal <= release.minor) {
    return `${apiVersion} ${kind} was removed in Kubernetes 1.${removal}: ${replacementOf(names, schemas, release)}`;
  }
  const hint = versions.length > 0 ? `${kind} is served as ${versions.join(", ")}` : hintFor(names, schemas);
  return `no schema for ${kind} in ${apiVersion} on Kubernetes 1.${release.minor}: ${hint}`;
}

/** Every version of a kind, with the preferred one first. Those of its own group hide any namesakes. */
function versionsOf(names: Names, schemas: Schemas): KindSchema[] {
  const { group } = parseKindName(kindNameOf(names));
  const namesakes = schemas.all().filter(({ kind }) => kind === names.kind);
  const own = namesakes.filter((each) => each.group === group);
  return own.length > 0 ? own : namesakes;
}

function servedVersions(names: Names, schemas: Schemas, { serves }: Release): string[] {
  return versionsOf(names, schemas)
    .filter(serves)
    .map(({ apiVersion }) => apiVersion);
}

function replacementOf(names: Names, schemas: Schemas, release: Release): string {
  if (names.kind === "PodSecurityPolicy") return "label namespaces for Pod Security admission instead";
  if (names.kind === "Eviction") return "use policy/v1";
  const [preferred = versionsOf(names, schemas)[0]?.apiVersion] = servedVersions(names, schemas, release);
  return preferred ? `use ${preferred}` : "nothing replaces it";
}

function hintFor({ apiVersion, kind }: Names, schemas: Schemas): string {
  const [turnedOff] = versionsOf({ apiVersion, kind }, schemas);
  if (turnedOff) return `${kind} is in ${turnedOff.apiVersion}, which runtimeConfig can turn on`;
  const neighbours = schemas.all().filter((each) => each.apiVersion === apiVersion);
  const similar = suggest(
    kind,
    neighbours.map((each) => each.kind),
  );
  return similar ? `did you mean ${similar}?` : "if it is a custom resource, load its CustomResourceDefinition";
}
