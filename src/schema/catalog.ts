import { assertDefinition } from "./definition.ts";
import { customKinds, Kind } from "./kind.ts";
import type { SchemaPack } from "./pack.ts";
import { readPack } from "./read-pack.ts";
import type { KindSchema, Schemas } from "./schemas.ts";
import { unpacker } from "./unpack.ts";
import { compareResources } from "./versions.ts";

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

function openPack(given: SchemaPack): OpenPack {
  const pack = readPack(given);
  const nodeAt = unpacker(pack.nodes);
  const converted = new WeakMap<object, readonly KindSchema[]>();

  function kindsOf(crd: object): readonly KindSchema[] {
    const known = converted.get(crd);
    if (known) return known;
    assertDefinition(crd);
    const kinds = customKinds(crd, () => nodeAt(pack.meta.ObjectMeta));
    converted.set(crd, kinds);
    return kinds;
  }

  const empty: Schemas = {
    find: () => undefined,
    versionsOf: () => NONE,
    all: () => NONE,
    meta: (name) => (pack.meta[name] === undefined ? undefined : nodeAt(pack.meta[name])),
  };
  const builtIn = pack.kinds.map((kind) => new Kind(kind, () => nodeAt(kind.node)));
  const open = { schemas: layer([...builtIn, ...(pack.definitions ?? []).flatMap(kindsOf)], empty), kindsOf };
  openPacks.set(given, open);
  return open;
}

/** Indexes `kinds` over those of `base`. Of two with one name the later wins, but none replaces a built-in kind. */
function layer(kinds: readonly KindSchema[], base: Schemas): Schemas {
  const byVersion = new Map<string, Map<string, KindSchema>>();
  const byGroup = new Map<string, Map<string, readonly KindSchema[]>>();
  const find = (apiVersion: string, kind: string): KindSchema | undefined =>
    byVersion.get(apiVersion)?.get(kind) ?? base.find(apiVersion, kind);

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
    versionsOf: (group, resource) => byGroup.get(group)?.get(resource) ?? base.versionsOf(group, resource),
    all: () => (all ??= [...new Set([...base.all(), ...kinds])].filter(isCurrent).sort(compareResources)),
    meta: base.meta,
  };
}

function inner<T>(outer: Map<string, Map<string, T>>, key: string): Map<string, T> {
  const map = outer.get(key) ?? new Map<string, T>();
  outer.set(key, map);
  return map;
}
