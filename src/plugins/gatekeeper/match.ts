import { matchesAnyGlob, matchesGlob } from "../../kube/glob.ts";
import { type GroupVersionKind, likelyPlural } from "../../kube/objects.ts";
import { destinationOf } from "../../pipeline/match/subresources.ts";
import type { ResourceRule, ValidateContext } from "../../pipeline/plugin.ts";
import type { Schemas } from "../../schema/schemas.ts";
import type { ConstraintMatch } from "./spec.ts";

/** The subresources that Gatekeeper's webhook is registered for. */
const SUBRESOURCES = {
  Pod: ["pods/ephemeralcontainers", "pods/resize"],
  Service: ["services/status"],
  Scale: ["deployments/scale", "replicasets/scale", "statefulsets/scale", "replicationcontrollers/scale"],
};
const EVERY_RESOURCE = [
  "*",
  ...Object.values(SUBRESOURCES).flat(),
  ...["attach", "binding", "eviction", "exec", "portforward", "proxy"].map((name) => `pods/${name}`),
  "services/proxy",
  "nodes/proxy",
];

/** A constraint names kinds, and the API server sends by resource. These rules take in all that it may match. */
export function rulesFor(
  { kinds, scope }: ConstraintMatch,
  operations: ResourceRule["operations"],
  schemas: Schemas,
): ResourceRule[] {
  const entries = kinds.length > 0 ? kinds : [{ apiGroups: [], kinds: [] }];
  const pairs = entries.flatMap((entry) =>
    orAll(entry.apiGroups).flatMap((group) => orAll(entry.kinds).map((kind) => ({ group, kind }))),
  );
  return pairs.map((pair) => ({ ...resourcesOf(pair, schemas), apiVersions: ["*"], operations, scope }));
}

/** Why a constraint leaves a request out, if so. The pipeline has tested its scope and selectors. */
export function mismatch(match: ConstraintMatch, { request, object, oldObject }: ValidateContext): string | undefined {
  const { kinds, namespaces, excludedNamespaces, name } = match;
  const { kind, namespace } = request;
  if (kinds.length > 0 && !kinds.some((entry) => takes(entry.kinds, kind.kind) && takes(entry.apiGroups, kind.group))) {
    return `it does not match ${kind.kind}`;
  }
  // A cluster-scoped object passes both lists, but for a Namespace, whose request has its own name here.
  const isListed = namespaces.length === 0 || matchesAnyGlob(namespaces, namespace);
  if (namespace && (!isListed || matchesAnyGlob(excludedNamespaces, namespace))) return "it leaves the namespace out";
  if (!name) return undefined;
  const { name: own = "", generateName } = (object ?? oldObject)?.metadata ?? {};
  const isNamed = matchesGlob(name, own) || (generateName && name.endsWith("*") && matchesGlob(name, generateName));
  return isNamed ? undefined : "it leaves the name out";
}

function resourcesOf(
  wanted: Omit<GroupVersionKind, "version">,
  schemas: Schemas,
): Pick<ResourceRule, "apiGroups" | "resources"> {
  const { group, kind } = wanted;
  if (kind === "*") return { apiGroups: [group], resources: EVERY_RESOURCE };
  const known = schemas.all().filter((each) => each.kind === kind && (group === "*" || each.group === group));
  const subResources = Object.hasOwn(SUBRESOURCES, kind) ? SUBRESOURCES[kind as keyof typeof SUBRESOURCES] : [];
  // A Scale or an Eviction is sent to a resource of another group.
  if (destinationOf(wanted) || (group === "*" && known.length === 0))
    return { apiGroups: ["*"], resources: EVERY_RESOURCE };
  if (known.length === 0) return { apiGroups: [group], resources: ["*"] };
  const plurals = [...known.map(({ resource }) => resource), ...(group === "*" ? [likelyPlural(kind)] : [])];
  return { apiGroups: [group], resources: [...new Set(plurals), ...subResources] };
}

function orAll(names: readonly string[]): readonly string[] {
  return takes(names, "*") ? ["*"] : names;
}

function takes(names: readonly string[], name: string): boolean {
  return names.length === 0 || names.includes(name) || names.includes("*");
}
