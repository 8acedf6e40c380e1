import { kindNameOf } from "../../kube/objects.ts";
import { assertDefinition, type Definition } from "../definition.ts";
import { minorOf, PACK_FORMAT, type PackedKind, type SchemaPack } from "../pack.ts";
import { definitionOf, isCustomType, slimDefinition } from "./definitions.ts";
import { goHoldings } from "./go-fields.ts";
import { NodeTable } from "./node-table.ts";
import { type NamedType, type OpenApiDocument, type ServedKind, servedKinds } from "./served-kinds.ts";

const OBJECT_META = "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta";

/** Compiles a server's OpenAPI v3. The order of the documents, and of the keys in them, does not show in the pack. */
export function compilePack(version: string, documents: readonly OpenApiDocument[]): SchemaPack {
  const minor = minorOf(version);
  const types: Record<string, NamedType> = Object.assign({}, ...documents.map(({ components }) => components?.schemas));
  const typeOf = ({ typeName }: ServedKind): NamedType => types[typeName] as NamedType;
  const served = sortedByName(withStablePolicies(documents.flatMap(servedKinds)), kindNameOf);
  if (served.length === 0) throw new Error("the OpenAPI describes no Kubernetes kind");

  const table = new NodeTable(types, goHoldings(minor));
  const objectMeta = table.named(OBJECT_META);
  const kinds = served
    .filter((kind) => !isCustomType(typeOf(kind)))
    .map(({ typeName, ...kind }): PackedKind => ({ ...kind, node: table.named(typeName) }));
  const pack = { format: PACK_FORMAT, kubernetesVersion: `1.${minor}`, objectMeta, kinds, nodes: table.nodes } as const;

  const custom = served.filter((kind) => isCustomType(typeOf(kind)));
  const definitions = custom.map((kind) => slimDefinition(definitionOf(kind, typeOf(kind))));
  return definitions.length > 0 ? { ...pack, definitions } : pack;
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

/** Postern runs mutating policies for clusters that cannot, so their v1 is known even where it is not served. */
function withStablePolicies(kinds: readonly ServedKind[]): ServedKind[] {
  const policies = sortedByName(kinds, kindNameOf).filter(({ kind }) => kind.startsWith("MutatingAdmissionPolicy"));
  return [...policies.map((kind) => ({ ...kind, apiVersion: "admissionregistration.k8s.io/v1" })), ...kinds];
}

/** Of two with one name, the later stays. */
function sortedByName<T>(items: readonly T[], nameOf: (item: T) => string): T[] {
  const byName = new Map(items.map((item) => [nameOf(item), item]));
  return [...byName.keys()].sort().map((name) => byName.get(name) as T);
}
