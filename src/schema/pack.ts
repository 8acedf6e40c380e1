import { isObject, type Json } from "../kube/json.ts";
import type { Definition } from "./definition.ts";
import type { SchemaType } from "./node.ts";

export const PACK_FORMAT = 1;

/** The kinds that one API server serves, compiled from its OpenAPI. It is plain JSON, and is never modified. */
export interface SchemaPack {
  readonly format: typeof PACK_FORMAT;
  /** Major and minor: `1.34`. */
  readonly kubernetesVersion: string;
  readonly kinds: readonly PackedKind[];
  /** Equal nodes are stored once, and refer to each other by index. */
  readonly nodes: readonly PackedNode[];
  /** The node of `ObjectMeta`, which custom resources share. */
  readonly objectMeta: number;
  /** CRDs, without their prose. */
  readonly definitions?: readonly Definition[];
}

export interface PackedKind {
  readonly apiVersion: string;
  readonly kind: string;
  readonly resource: string;
  readonly namespaced?: true;
  readonly subResources?: readonly string[];
  readonly isSubResource?: true;
  readonly node: number;
}

/** The members mean what those of `Schema` do. */
export interface PackedNode {
  readonly type: SchemaType;
  readonly format?: string;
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
  readonly default?: Json;
  readonly omitsEmpty?: true;
}

/** The minor version in `1.34`, `v1.34.3` or `v1.34.3-gke.1`. */
export function minorOf(version: string): number {
  const minor = /^v?1\.(\d{1,3})(?:$|[.+-])/.exec(version)?.[1];
  if (minor === undefined) {
    throw new Error(`${JSON.stringify(version)} is not a Kubernetes version: expected a string such as "1.34"`);
  }
  return Number(minor);
}

/** Throws unless `value` is a pack that this release can read. */
export function assertPack(value: unknown): asserts value is SchemaPack {
  const remedy = 'import one from "postern/schemas/1.34", or compile one with `postern schemas`';
  if (!isObject(value) || typeof value.format !== "number") throw new Error(`this is not a schema pack: ${remedy}`);
  if (value.format !== PACK_FORMAT) {
    throw new Error(
      `the schema pack has format ${value.format}, and this release of Postern reads format ${PACK_FORMAT}: ` +
        "upgrade Postern, or compile the pack again with `postern schemas`",
    );
  }
  const { kubernetesVersion, kinds, nodes, objectMeta, definitions = [] } = value;
  const isNode = (index: unknown): boolean => Array.isArray(nodes) && isObject(nodes[index as number]);
  const isKind = (kind: Json): boolean => isObject(kind) && typeof kind.apiVersion === "string" && isNode(kind.node);
  const hasKinds = Array.isArray(kinds) && kinds.every(isKind) && Array.isArray(definitions);
  if (typeof kubernetesVersion !== "string" || !hasKinds || !isNode(objectMeta)) {
    throw new Error(`the schema pack is damaged: ${remedy}`);
  }
}
