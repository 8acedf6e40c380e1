import type { Json } from "../kube/json.ts";
import type { Definition } from "./definition.ts";
import type { SchemaType } from "./node.ts";

export const PACK_FORMAT = 2;

/** The types of `meta.k8s.io` that every group shares. */
export const META_TYPES = ["ObjectMeta", "ListMeta", "DeleteOptions", "Status"] as const;
export type MetaType = (typeof META_TYPES)[number];

/** What a resource and a subresource allow, unless the pack says otherwise. */
export const STORAGE_VERBS = ["create", "delete", "deletecollection", "get", "list", "patch", "update", "watch"];
export const SUBRESOURCE_VERBS = ["get", "patch", "update"];

/** The kinds that one API server serves. It is plain JSON, and is never modified. */
export interface SchemaPack {
  readonly format: typeof PACK_FORMAT;
  /** Major and minor: `1.34`. */
  readonly kubernetesVersion: string;
  readonly kinds: readonly PackedKind[];
  /**
   * Equal nodes are stored once, and refer to each other by index. A shipped pack has them as text, with one a line:
   * that takes half the memory, and a start parses only the lines that it needs.
   */
  readonly nodes: readonly PackedNode[] | string;
  readonly meta: { readonly ObjectMeta: number } & { readonly [Name in MetaType]?: number };
  /** CRDs, without their prose. */
  readonly definitions?: readonly Definition[];
}

/** The members mean what those of `KindSchema` do. */
export interface PackedKind {
  readonly apiVersion: string;
  readonly kind: string;
  readonly resource: string;
  readonly namespaced?: true;
  readonly shortNames?: readonly string[];
  readonly categories?: readonly string[];
  readonly verbs?: readonly string[];
  readonly subResources?: readonly PackedSubResource[];
  readonly isSubResource?: true;
  readonly offByDefault?: true;
  readonly deprecation?: Deprecation;
  readonly node: number;
}

export interface PackedSubResource {
  readonly name: string;
  readonly verbs?: readonly string[];
  /** `apiVersion/Kind`, where it is not that of the resource. */
  readonly kind?: string;
}

/** Releases are minor versions. */
export interface Deprecation {
  readonly since: number;
  readonly removal?: number;
  /** `apiVersion/Kind`. */
  readonly replacement?: string;
}

/** The members mean what those of `Schema` do. */
export interface PackedNode {
  readonly type: SchemaType;
  readonly format?: string;
  readonly struct?: GoStruct;
  readonly properties?: Readonly<Record<string, number>>;
  /** Fields that are written as their zero value when absent. */
  readonly zeroes?: readonly string[];
  /** Fields that are written as null when absent. */
  readonly nulls?: readonly string[];
  readonly values?: number;
  readonly items?: number;
  readonly whenObject?: number;
  readonly listType?: "set" | "map";
  readonly listMapKeys?: readonly string[];
  readonly isAtomic?: true;
  readonly patchMergeKey?: string;
  readonly retainsKeys?: true;
  readonly replacesOnPatch?: true;
  readonly default?: Json;
  readonly omitsEmpty?: true;
}

/** What only OpenAPI and protobuf need to know of a struct. */
export interface GoStruct {
  /** Such as `io.k8s.api.core.v1.Volume`. */
  readonly name: string;
  readonly required?: readonly string[];
  /** Each field's number in protobuf, in the order of `properties`: `1,,2.5` has none, then field 5 of field 2. */
  readonly numbers?: string;
}

/** The minor version in `1.34`, `v1.34.3` or `v1.34.3-gke.1`. */
export function minorOf(version: string): number {
  const minor = /^v?1\.(\d{1,3})(?:$|[.+-])/.exec(version)?.[1];
  if (minor === undefined) {
    throw new Error(`${JSON.stringify(version)} is not a Kubernetes version: expected a string such as "1.34"`);
  }
  return Number(minor);
}
