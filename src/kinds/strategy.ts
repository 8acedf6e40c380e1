import type { FieldErrors } from "../kube/field-errors.ts";
import type { KubeObject } from "../kube/objects.ts";
import type { UserInfo } from "../kube/request.ts";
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
  readonly user: UserInfo;
  /** The name came from `generateName`. */
  readonly hasGeneratedName: boolean;
  warn(message: string): void;
}

/** What the API server does to objects of one kind, besides decoding them. Each step gets a decoded object. */
export interface Strategy<T = KubeObject> {
  /** Runs after decoding, on old and new objects, and again after each mutation. It is idempotent. */
  defaults?(object: T, server: Server): void;
  /** Runs once, after mutation. `uid`, `name` and `creationTimestamp` are set; `status` and `generation` are not. */
  prepare?(object: T, write: Write<T>): void;
  /** Reports every fault of the prepared object, those in its metadata too. */
  check(object: T, errors: FieldErrors, write: Write<T>): void;
  /** Gives advice through `write.warn`. It runs only if `check` found no fault. */
  warnings?(object: T, write: Write<T>): void;
  /** By name, such as `status`. A write to one follows that strategy, with this one's defaults. */
  readonly subresources?: Readonly<Record<string, Strategy>>;
}
