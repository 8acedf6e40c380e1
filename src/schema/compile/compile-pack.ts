import { kindNameOf } from "../../kube/objects.ts";
import { assertDefinition, type Definition } from "../definition.ts";
import {
  META_TYPES,
  minorOf,
  PACK_FORMAT,
  type PackedKind,
  type SchemaPack,
  STORAGE_VERBS,
  SUBRESOURCE_VERBS,
} from "../pack.ts";
import { definitionOf, isCustomType, slimDefinition } from "./definitions.ts";
import { factsIn } from "./go-fields.ts";
import { type Described, withMutatingPolicies } from "./mutating-policies.ts";
import { NodeTable } from "./node-table.ts";
import { type NamedType, type OpenApiDocument, type ServedKind, servedKinds } from "./served-kinds.ts";

const META = "io.k8s.apimachinery.pkg.apis.meta.v1.";

/**
 * Compiles a server's OpenAPI v3, and takes what that does not tell from `known`, the nearest shipped pack.
 * The order of the documents, and of the keys in them, does not show in the result.
 */
export function compilePack(version: string, documents: readonly OpenApiDocument[], known: SchemaPack): SchemaPack {
  const types: Record<string, NamedType> = Object.assign({}, ...documents.map(({ components }) => components?.schemas));
  const typeOf = ({ typeName }: ServedKind): NamedType => types[typeName] as NamedType;
  const served = sortedByName(documents.flatMap(servedKinds), kindNameOf);
  if (served.length === 0) throw new Error("the OpenAPI describes no Kubernetes kind");

  const minor = minorOf(version);
  const knownKinds = new Map(known.kinds.map((kind) => [kindNameOf(kind), kind]));
  const builtIn = served
    .filter((kind) => !isCustomType(typeOf(kind)))
    .map((kind) => {
      const { shortNames, categories, deprecation } = knownKinds.get(kindNameOf(kind)) ?? {};
      const isDeprecated = deprecation !== undefined && deprecation.since <= minor;
      return { ...kind, shortNames, categories, deprecation: isDeprecated ? deprecation : undefined };
    });
  const pack = assemblePack(minor, withMutatingPolicies({ kinds: builtIn, types, factsOf: factsIn(known) }, known));

  const custom = served.filter((kind) => isCustomType(typeOf(kind)));
  const definitions = custom.map((kind) => slimDefinition(definitionOf(kind, typeOf(kind))));
  return definitions.length > 0 ? { ...pack, definitions } : pack;
}

/** A pack of built-in kinds, with the types that they refer to. */
export function assemblePack(minor: number, { kinds: served, types, factsOf }: Described): SchemaPack {
  const table = new NodeTable(types, factsOf);
  const described = META_TYPES.filter((name) => name === "ObjectMeta" || META + name in types);
  const meta = Object.fromEntries(described.map((name) => [name, table.named(META + name)])) as SchemaPack["meta"];
  const kinds = sortedByName(served, kindNameOf).map((kind) => packKind(kind, table.named(kind.typeName)));
  return { format: PACK_FORMAT, kubernetesVersion: `1.${minor}`, meta, kinds, nodes: table.nodes };
}

/** With its members in one order, and without those that go without saying. */
function packKind(served: ServedKind, node: number): PackedKind {
  const { apiVersion, kind, resource, namespaced, shortNames, categories, isSubResource, offByDefault } = served;
  const unless = (verbs: readonly string[] | undefined, usual: readonly string[]): readonly string[] | undefined =>
    isSubResource || verbs?.join() === usual.join() ? undefined : verbs;
  const subResources = sortedByName(served.subResources ?? [], ({ name }) => name).map((sub) => ({
    name: sub.name,
    verbs: unless(sub.verbs, SUBRESOURCE_VERBS),
    kind: sub.kind === kindNameOf(served) ? undefined : sub.kind,
  }));
  return {
    ...{ apiVersion, kind, resource, namespaced, shortNames, categories, isSubResource, offByDefault },
    verbs: unless(served.verbs, STORAGE_VERBS),
    subResources: subResources.length > 0 ? subResources : undefined,
    deprecation: served.deprecation,
    node,
  };
}

/** A pack that holds `crds` too. Each replaces all that the pack had for its resource. */
export function withDefinitions(pack: SchemaPack, crds: readonly object[]): SchemaPack {
  const nameOf = ({ spec }: Definition): string => `${spec.names.plural}.${spec.group}`;
  const added = crds.map((crd) => {
    assertDefinition(crd);
    return slimDefinition(crd);
  });
  const names = new Set(added.map(nameOf));
  const kept = (pack.definitions ?? []).filter((definition) => !names.has(nameOf(definition)));
  const definitions = [...kept, ...sortedByName(added, nameOf)].filter(({ spec }) =>
    spec.versions.some(({ served }) => served),
  );
  return definitions.length > 0 ? { ...pack, definitions } : pack;
}

/** Of two with one name, the later stays. */
function sortedByName<T>(items: readonly T[], nameOf: (item: T) => string): T[] {
  const byName = new Map(items.map((item) => [nameOf(item), item]));
  return [...byName.keys()].sort().map((name) => byName.get(name) as T);
}
