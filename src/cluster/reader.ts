import type { SubjectAccessReviewSpec, SubjectAccessReviewStatus } from "../../schemas/types/authorization-v1.ts";
import type { Awaitable } from "../kube/awaitable.ts";
import type { KubeObject } from "../kube/objects.ts";
import type { Selector } from "../kube/selector.ts";

/** The objects of one kind that a rule looks up: all of them, unless the other keys narrow that. */
export interface Scope {
  /** `apiVersion/Kind`. */
  readonly kind: string;
  readonly namespace?: string;
  readonly name?: string;
  readonly selector?: Selector;
}

export interface ReadOptions {
  /** Ask the API server, whatever a cache holds. */
  readonly live?: boolean;
  /** For a list: the caller keeps only the objects that match this, so a reader may leave the others out. */
  readonly selector?: Selector;
}

/** Answers a SubjectAccessReview. */
export type Authorizer = (review: SubjectAccessReviewSpec) => Awaitable<SubjectAccessReviewStatus>;

/**
 * A source of other objects. `kind` is `apiVersion/Kind`, or `apiVersion/resource` where no schema tells the kind.
 * `namespace` is ignored for a cluster-scoped kind, and "" lists every namespace. What it returns is shared between
 * requests, and so frozen. A failed read rejects.
 */
export interface ClusterReader {
  /** A reader with a cache confirms a miss with a live read before it answers `undefined`. */
  get(kind: string, name: string, namespace: string, options?: ReadOptions): Awaitable<KubeObject | undefined>;
  /** Sorted by namespace and name. A kind that the cluster does not serve has no objects. */
  list(kind: string, namespace: string, options?: ReadOptions): Awaitable<readonly KubeObject[]>;
  /** Whether answers can lag behind the cluster, so that a refusal is worth a second try on live reads. */
  readonly cached?: boolean;
  /** Called at load, and again on each update, with all that plugins declare in `reads`. A kind alone is its whole scope. */
  follow?(reads: readonly (string | Scope)[]): void;
  /** False until the followed kinds have been loaded once. */
  ready?(): boolean;
  stats?(): ReaderStats;
  readonly authorize?: Authorizer;
  /** An object in another version of its kind, from a reader that can call conversion webhooks. */
  convert?(object: KubeObject, apiVersion: string): Awaitable<KubeObject>;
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
