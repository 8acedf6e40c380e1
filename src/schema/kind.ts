import { apiVersionOf, kindNameOf, parseKindName } from "../kube/objects.ts";
import type { Definition, DefinitionVersion } from "./definition.ts";
import { fromOpenApi } from "./from-open-api.ts";
import type { Schema } from "./node.ts";
import { type Deprecation, type PackedKind, STORAGE_VERBS, SUBRESOURCE_VERBS } from "./pack.ts";
import type { KindSchema, SubResourceKind } from "./schemas.ts";

const NONE: readonly never[] = [];

interface Custom {
  readonly names: Definition["spec"]["names"];
  readonly definition: DefinitionVersion;
  readonly storedAs: KindSchema | undefined;
}

export class Kind implements KindSchema {
  readonly group: string;
  readonly version: string;
  readonly kind: string;
  readonly resource: string;
  readonly apiVersion: string;
  readonly namespaced: boolean;
  readonly custom: boolean;
  readonly shortNames: readonly string[];
  readonly categories: readonly string[];
  readonly verbs: readonly string[];
  readonly subResources: readonly string[];
  readonly isSubResource: boolean;
  readonly servedByDefault: boolean;
  readonly deprecation: Deprecation | undefined;
  readonly definition: DefinitionVersion | undefined;
  readonly storedAs: KindSchema | undefined;
  readonly unpack: () => Schema;
  readonly #packed: Omit<PackedKind, "node">;
  readonly #names: Custom["names"] | undefined;
  #root: Schema | undefined;

  constructor(packed: Omit<PackedKind, "node">, unpack: () => Schema, custom?: Custom) {
    const { group, version } = parseKindName(kindNameOf(packed));
    this.group = group;
    this.version = version;
    this.kind = packed.kind;
    this.resource = packed.resource;
    this.apiVersion = packed.apiVersion;
    this.namespaced = packed.namespaced ?? false;
    this.custom = custom !== undefined;
    this.shortNames = packed.shortNames ?? NONE;
    this.categories = packed.categories ?? NONE;
    this.verbs = packed.verbs ?? STORAGE_VERBS;
    this.subResources = packed.subResources?.map(({ name }) => name) ?? NONE;
    this.isSubResource = packed.isSubResource ?? false;
    this.servedByDefault = !packed.offByDefault;
    this.deprecation = packed.deprecation;
    this.definition = custom?.definition;
    this.storedAs = custom?.storedAs;
    this.unpack = unpack;
    this.#packed = packed;
    this.#names = custom?.names;
  }

  get singular(): string {
    return this.#names?.singular || this.kind.toLowerCase();
  }

  get listKind(): string {
    return this.#names?.listKind || `${this.kind}List`;
  }

  get subResourceKinds(): readonly SubResourceKind[] {
    return (this.#packed.subResources ?? NONE).map(({ name, verbs = SUBRESOURCE_VERBS, kind = kindNameOf(this) }) => ({
      name,
      verbs,
      ...parseKindName(kind),
    }));
  }

  get root(): Schema {
    this.#root ??= this.unpack();
    return this.#root;
  }
}

const CUSTOM_SUBRESOURCES = [{ name: "scale", kind: "autoscaling/v1/Scale" }, { name: "status" }] as const;

/** One kind for each version that a CRD serves. */
export function customKinds({ spec }: Definition, objectMeta: () => Schema): KindSchema[] {
  const { group, names, scope, versions, conversion } = spec;
  const kindOf = (definition: DefinitionVersion, storedAs?: KindSchema): KindSchema => {
    const packed = {
      apiVersion: apiVersionOf({ group, version: definition.name }),
      kind: names.kind,
      resource: names.plural,
      namespaced: scope === "Namespaced" || undefined,
      shortNames: names.shortNames,
      categories: names.categories,
      subResources: CUSTOM_SUBRESOURCES.filter(({ name }) => definition.subresources?.[name]),
    };
    const unpack = (): Schema => fromOpenApi(definition.schema.openAPIV3Schema, objectMeta(), true);
    return new Kind(packed, unpack, { names, definition, storedAs });
  };
  const storage = conversion?.strategy === "Webhook" ? undefined : versions.find((version) => version.storage);
  const stored = storage && kindOf(storage);
  return versions
    .filter(({ served }) => served)
    .map((version) => (stored && version === storage ? stored : kindOf(version, stored)));
}
