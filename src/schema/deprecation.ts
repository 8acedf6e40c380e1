import type { KindSchema, Schemas } from "./schemas.ts";
import { compareVersions } from "./versions.ts";

/** The warning that every request for a deprecated version of a kind gets. */
export function deprecationOf(kind: KindSchema, schemas: Schemas): string | undefined {
  const { definition, deprecation } = kind;
  if (!deprecation && !definition?.deprecated) return undefined;
  if (definition?.deprecationWarning) return definition.deprecationWarning;

  const since = deprecation ? ` since 1.${deprecation.since}` : "";
  const removal = deprecation?.removal ? `, and goes in 1.${deprecation.removal}` : "";
  const replacement = deprecation ? deprecation.replacement : newerVersionOf(kind, schemas);
  return `${kind.apiVersion} ${kind.kind} is deprecated${since}${removal}${replacement ? `: use ${replacement}` : ""}`;
}

function newerVersionOf({ group, resource, version }: KindSchema, schemas: Schemas): string | undefined {
  const [best] = schemas
    .versionsOf(group, resource)
    .filter((each) => !each.definition?.deprecated && compareVersions(each.version, version) < 0)
    .sort((one, other) => compareVersions(one.version, other.version));
  return best?.apiVersion;
}
