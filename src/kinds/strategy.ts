import type { FieldErrors } from "../kube/field-errors.ts";
import type { KubeObject } from "../kube/objects.ts";
import type { RequestInfo } from "../kube/request.ts";
import type { Status } from "../kube/status.ts";
import type { Release } from "../release/release.ts";
import type { Schema } from "../schema/node.ts";

/** What a kind's rules may ask of the server that they stand in for. */
export interface Server extends Release {
  now(): Date;
  /** From 0 up to, but without, 1. */
  random(): number;
}

/** One create or update, as a kind's rules see it. */
export interface Write<T> {
  /** Decoded and defaulted. Absent on create. */
  readonly old: T | undefined;
  readonly schema: Schema;
  readonly server: Server;
  readonly request: RequestInfo;
  /** The object in the request, before decoding. */
  readonly sent: object | undefined;
  /** A policy or a plugin has had the object decoded anew. */
  readonly isRewritten: boolean;
  /** The name came from `generateName`. */
  readonly hasGeneratedName: boolean;
  /** The warning starts with `field`, if there is one. */
  warn(message: string, field?: string): void;
}

/** What the API server does to objects of one kind, besides decoding them. Each step gets a decoded object. */
export interface Strategy<T = KubeObject> {
  /** Runs after decoding, on old and new objects, and again after each mutation. It is idempotent. */
  defaults?(object: T, server: Server): void;
  /** Runs once, after mutation. `uid`, `name` and `creationTimestamp` are set; `status` and `generation` are not. */
  prepare?(object: T, write: Write<T>): void;
  /** What the server refuses before it checks the fields, with a code of its own. */
  refusal?(object: T, write: Write<T>): Status | undefined;
  /** Reports every fault of the prepared object, those in its metadata too. */
  check(object: T, errors: FieldErrors, write: Write<T>): void;
  /** Gives advice through `write.warn`. It runs only if `check` found no fault. */
  warnings?(object: T, write: Write<T>): void;
  /** Runs on a deletion, in place of all the above but `defaults`. */
  checkDeletion?(old: T, write: Write<T>): Status | undefined;
  /** For a kind that is only a question or an order, such as a review. It is given no uid or name. */
  readonly isUnstored?: boolean;
  /** For a subresource: the paths that it takes from the request. The rest comes from storage, so none was sent empty. */
  readonly takes?: RegExp;
  /** By name, such as `status`. A write to one follows that strategy, with this one's defaults. */
  readonly subresources?: Readonly<Record<string, Strategy>>;
}
