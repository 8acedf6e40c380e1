import { apiVersionOf, parseKindName } from "../kube/objects.ts";
import { assertDefinition, type Definition, type DefinitionVersion } from "./definition.ts";
import { fromOpenApi } from "./from-open-api.ts";
import type { Schema } from "./node.ts";
import { assertPack, type SchemaPack } from "./pack.ts";
import type { KindSchema, Schemas } from "./schemas.ts";
import { unpacker } from "./unpack.ts";

/** What all admissions on one pack share. */
interface OpenPack {
  readonly schemas: Schemas;
  kindsOf(crd: object): readonly KindSchema[];
}

const NONE: readonly KindSchema[] = [];
const openPacks = new WeakMap<SchemaPack, OpenPack>();

/** The kinds of a pack and of `crds`, which replace any of the same name in the pack. It throws on an unusable CRD. */
export function createSchemas(pack: SchemaPack, crds: readonly object[] = []): Schemas {
  const open = openPacks.get(pack) ?? openPack(pack);
  return crds.length === 0 ? open.schemas : layer(crds.flatMap(open.kindsOf), open.schemas);
}

function openPack(pack: SchemaPack): OpenPack {
  assertPack(pack);
  const nodeAt = unpacker(pack.nodes);
  const converted = new WeakMap<object, readonly KindSchema[]>();

  function kindsOf(crd: object): readonly KindSchema[] {
    const known = converted.get(crd);
    if (known) return known;
    assertDefinition(crd);
    const kinds = customKinds(crd, () => nodeAt(pack.objectMeta));
    converted.set(crd, kinds);
    return kinds;
  }

  const builtIn = pack.kinds.map(({ apiVersion, kind, resource, node, ...traits }) => {
    const { group, version } = parseKindName(`${apiVersion}/${kind}`);
    const { namespaced = false, subResources = [], isSubResource = false } = traits;
    const names = { group, version, kind, resource, namespaced, subResources, isSubResource };
    return new Kind({ ...names, definition: undefined, storedAs: undefined }, () => nodeAt(node));
  });
  const open = { schemas: layer([...builtIn, ...(pack.definitions ?? []).flatMap(kindsOf)]), kindsOf };
  openPacks.set(pack, open);
  return open;
}

function customKinds({ spec }: Definition, objectMeta: () => Schema): KindSchema[] {
  const { group, names, scope, versions, conversion } = spec;
  const shared = { group, kind: names.kind, resource: names.plural, namespaced: scope === "Namespaced" };
  const kindOf = (definition: DefinitionVersion, storedAs?: KindSchema): KindSchema => {
    const subResources = (["scale", "status"] as const).filter((name) => definition.subresources?.[name]);
    const traits = { ...shared, version: definition.name, subResources, isSubResource: false, definition, storedAs };
    return new Kind(traits, () => fromOpenApi(definition.schema.openAPIV3Schema, objectMeta(), true));
  };
  const storage = conversion?.strategy === "Webhook" ? undefined : versions.find((version) => version.storage);
  const stored = storage && kindOf(storage);
  return versions
    .filter(({ served }) => served)
    .map((version) => (stored && version === storage ? stored : kindOf(version, stored)));
}

class Kind implements KindSchema {
  readonly group: string;
  readonly version: string;
  readonly kind: string;
  readonly resource: string;
  readonly apiVersion: string;
  readonly namespaced: boolean;
  readonly custom: boolean;
  readonly subResources: readonly string[];
  readonly isSubResource: boolean;
  readonly definition: KindSchema["definition"];
  readonly storedAs: KindSchema | undefined;
  readonly unpack: () => Schema;
  #root: Schema | undefined;

  constructor(traits: Omit<KindSchema, "apiVersion" | "custom" | "root" | "unpack">, unpack: () => Schema) {
    this.group = traits.group;
    this.version = traits.version;
    this.kind = traits.kind;
    this.resource = traits.resource;
    this.apiVersion = apiVersionOf(traits);
    this.namespaced = traits.namespaced;
    this.custom = traits.definition !== undefined;
    this.subResources = traits.subResources;
    this.isSubResource = traits.isSubResource;
    this.definition = traits.definition;
    this.storedAs = traits.storedAs;
    this.unpack = unpack;
  }

  get root(): Schema {
    this.#root ??= this.unpack();
    return this.#root;
  }
}

/** Indexes `kinds` over those of `base`. Of two with one name the later wins, but none replaces a built-in kind. */
function layer(kinds: readonly KindSchema[], base?: Schemas): Schemas {
  const byVersion = new Map<string, Map<string, KindSchema>>();
  const byGroup = new Map<string, Map<string, readonly KindSchema[]>>();
  const find = (apiVersion: string, kind: string): KindSchema | undefined =>
    byVersion.get(apiVersion)?.get(kind) ?? base?.find(apiVersion, kind);

  for (const kind of kinds) {
    if (find(kind.apiVersion, kind.kind)?.custom === false) continue;
    inner(byVersion, kind.apiVersion).set(kind.kind, kind);
    if (kind.isSubResource) continue;
    const resources = inner(byGroup, kind.group);
    const others = (resources.get(kind.resource) ?? NONE).filter(({ version }) => version !== kind.version);
    resources.set(kind.resource, [...others, kind]);
  }

  let all: readonly KindSchema[] | undefined;
  const isCurrent = (kind: KindSchema): boolean => !kind.isSubResource && find(kind.apiVersion, kind.kind) === kind;
  return {
    find,
    versionsOf: (group, resource) => byGroup.get(group)?.get(resource) ?? base?.versionsOf(group, resource) ?? NONE,
    all: () => (all ??= [...new Set([...(base?.all() ?? NONE), ...kinds])].filter(isCurrent)),
  };
}

function inner<T>(outer: Map<string, Map<string, T>>, key: string): Map<string, T> {
  const map = outer.get(key) ?? new Map<string, T>();
  outer.set(key, map);
  return map;
}
