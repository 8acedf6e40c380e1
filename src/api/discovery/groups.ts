import type { KindSchema, SubResourceKind } from "../../schema/schemas.ts";
import type { Cluster } from "../cluster.ts";
import { definitionOf } from "../registry/versions.ts";

/** The kinds of each version of each group, all in the order of preference. */
type Groups = Map<string, Map<string, KindSchema[]>>;

export const AGGREGATED = "apidiscovery.k8s.io/v2/APIGroupDiscoveryList";

function groupsOf(cluster: Cluster): Groups {
  const groups: Groups = new Map();
  for (const kind of servedKinds(cluster)) {
    const versions = groups.get(kind.group) ?? new Map<string, KindSchema[]>();
    groups.set(kind.group, versions.set(kind.version, [...(versions.get(kind.version) ?? []), kind]));
  }
  return groups;
}

export function servedKinds({ schemas, server }: Cluster): KindSchema[] {
  // Admission policies are taken in every version, but listed in the one that this release has.
  const trial = server.gates.offersMutatingPoliciesAsBeta ? "v1beta1" : "v1alpha1";
  const isListed = ({ group, version, resource, servedByDefault }: KindSchema): boolean =>
    group !== "admissionregistration.k8s.io" ||
    servedByDefault ||
    (version === trial && !schemas.versionsOf(group, resource).some((other) => other.servedByDefault));
  return schemas.all().filter((kind) => server.serves(kind) && isListed(kind));
}

/** `/` */
export function rootPaths(cluster: Cluster): object {
  const groups = servedKinds(cluster).flatMap(({ group, apiVersion }) =>
    group ? [`/apis/${group}`, `/apis/${apiVersion}`] : [],
  );
  const fixed = ["/api", "/api/v1", "/apis", "/healthz", "/livez", "/openapi/v3", "/readyz", "/version"];
  return { paths: [...new Set([...fixed, ...groups])].sort() };
}

/** `/api` */
export function coreVersions(host: string): object {
  return {
    kind: "APIVersions",
    versions: ["v1"],
    serverAddressByClientCIDRs: [{ clientCIDR: "0.0.0.0/0", serverAddress: host }],
  };
}

/** `/apis` */
export function groupList(cluster: Cluster): object {
  const groups = [...groupsOf(cluster)].filter(([name]) => name).map(([name, versions]) => summaryOf(name, versions));
  return { kind: "APIGroupList", apiVersion: "v1", groups };
}

/** `/apis/apps` */
export function group(cluster: Cluster, name: string): object | undefined {
  const versions = groupsOf(cluster).get(name);
  return versions && { kind: "APIGroup", apiVersion: "v1", ...summaryOf(name, versions) };
}

/** `/apis/apps/v1` */
export function resourceList(cluster: Cluster, groupVersion: string): object | undefined {
  const kinds = servedKinds(cluster).filter(({ apiVersion }) => apiVersion === groupVersion);
  const resources = kinds.flatMap((kind) => {
    const { resource: name, singular: singularName, namespaced } = kind;
    const subresources = kind.subResourceKinds.map((sub) => ({
      name: `${name}/${sub.name}`,
      singularName: "",
      namespaced,
      ...(sub.group !== kind.group && { group: sub.group, version: sub.version }),
      kind: sub.kind,
      verbs: sub.verbs,
    }));
    return [
      { name, singularName, namespaced, kind: kind.kind, verbs: verbsOf(cluster, kind), ...aliasesOf(kind) },
      ...subresources,
    ];
  });
  if (resources.length === 0) return undefined;
  return { kind: "APIResourceList", ...(groupVersion !== "v1" && { apiVersion: "v1" }), groupVersion, resources };
}

/** `/api` or `/apis` in the newer form, which holds every resource. */
export function aggregated(cluster: Cluster, isCore: boolean): object {
  const items = [...groupsOf(cluster)]
    .filter(([name]) => (name === "") === isCore)
    .map(([name, versions]) => ({
      metadata: name ? { name } : {},
      versions: [...versions].map(([version, kinds]) => ({
        version,
        resources: kinds.map((kind) => aggregatedResource(cluster, kind)),
        freshness: "Current",
      })),
    }));
  return { kind: "APIGroupDiscoveryList", apiVersion: "apidiscovery.k8s.io/v2", metadata: {}, items };
}

function aggregatedResource(cluster: Cluster, kind: KindSchema): object {
  // A built-in kind leaves out the group and version that it is listed under.
  const responseKind = ({ group, version, kind: name }: KindSchema | SubResourceKind): object =>
    kind.custom || group !== kind.group ? { group, version, kind: name } : { group: "", version: "", kind: name };
  const subresources = kind.subResourceKinds.map((sub) => ({
    subresource: sub.name,
    responseKind: responseKind(sub),
    verbs: sub.verbs,
  }));
  return {
    resource: kind.resource,
    responseKind: responseKind(kind),
    scope: kind.namespaced ? "Namespaced" : "Cluster",
    singularResource: kind.singular,
    verbs: verbsOf(cluster, kind),
    ...aliasesOf(kind),
    ...(subresources.length > 0 && { subresources }),
  };
}

/** The server lists those of a custom resource in this order, and kubectl prints them so. */
function verbsOf(cluster: Cluster, kind: KindSchema): readonly string[] {
  if (!kind.custom) return kind.verbs;
  const writes = definitionOf(cluster, kind)?.metadata.deletionTimestamp ? [] : ["patch", "create", "update"];
  return ["delete", "deletecollection", "get", "list", ...writes, "watch"];
}

function aliasesOf({ shortNames, categories }: KindSchema): object {
  return { ...(shortNames.length > 0 && { shortNames }), ...(categories.length > 0 && { categories }) };
}

function summaryOf(name: string, kinds: Map<string, unknown>): object {
  const versions = [...kinds.keys()].map((version) => ({ groupVersion: `${name}/${version}`, version }));
  return { name, versions, preferredVersion: versions[0] };
}
