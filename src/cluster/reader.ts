import type { SubjectAccessReviewSpec, SubjectAccessReviewStatus } from "kubernetes-types/authorization/v1.js";
import type { Awaitable } from "../kube/awaitable.ts";
import type { KubeObject } from "../kube/objects.ts";

export interface ReadOptions {
  /** Ask the API server, whatever a cache holds. */
  readonly live?: boolean;
}

/** Answers a SubjectAccessReview. */
export type Authorizer = (review: SubjectAccessReviewSpec) => Awaitable<SubjectAccessReviewStatus>;

/**
 * A source of other objects. `kind` is `apiVersion/Kind`. `namespace` is ignored for a cluster-scoped kind, and ""
 * lists every namespace. What it returns is shared between requests, and so frozen. A failed read rejects.
 */
export interface ClusterReader {
  /** A reader with a cache confirms a miss with a live read before it answers `undefined`. */
  get(kind: string, name: string, namespace: string, options?: ReadOptions): Awaitable<KubeObject | undefined>;
  /** Sorted by namespace and name. A kind that the cluster does not serve has no objects. */
  list(kind: string, namespace: string, options?: ReadOptions): Awaitable<readonly KubeObject[]>;
  /** Whether answers can lag behind the cluster, so that a refusal is worth a second try on live reads. */
  readonly cached?: boolean;
  /** Called at load, and again on each update, with all the kinds that plugins declare in `reads`. */
  follow?(kinds: readonly string[]): void;
  /** False until the followed kinds have been loaded once. */
  ready?(): boolean;
  stats?(): ReaderStats;
  readonly authorize?: Authorizer;
  close?(): Awaitable<void>;
}

export interface ReaderStats {
  /** Counts since the start. */
  readonly hits: number;
  readonly liveReads: number;
  readonly failures: number;
  /** For each followed kind, the seconds since the API server last showed that the cache is current. */
  readonly ageSeconds: { readonly [kind: string]: number };
}
