import type { Admission } from "../admission.ts";
import type { ClusterReader } from "../cluster/reader.ts";
import type { Server } from "../kinds/strategy.ts";
import type { Awaitable } from "../kube/awaitable.ts";
import type { UserInfo } from "../kube/request.ts";
import type { Observer } from "../pipeline/events.ts";
import type { KindSchema, Schemas } from "../schema/schemas.ts";
import type { Requests } from "./controls/requests.ts";
import type { Answer, ApiRequest } from "./request.ts";
import type { Allocations } from "./services/allocations.ts";
import type { Races } from "./storage/races.ts";
import type { Storage } from "./storage/storage.ts";
import type { WebhookOptions } from "./webhooks/options.ts";

/** All that one API server holds. */
export interface Cluster {
  readonly storage: Storage;
  /** The storage by kind, in any version: what admission sees. */
  readonly reader: ClusterReader;
  readonly admission: Admission;
  /** The built-in kinds, and those of the established CRDs. */
  readonly schemas: Schemas;
  /** The release, the clock and the randomness. */
  readonly server: Server;
  readonly allocations: Allocations;
  readonly races: Races;
  readonly requests: Requests;
  /** Those that are open. */
  readonly watches: Set<{ end(options?: { readonly expired?: boolean }): void }>;
  /** The bearer token of `admin`. */
  readonly token: string;
  /** By their tokens: `admin`, and those that `as` has made. */
  readonly users: Map<string, UserInfo>;
  /** Signs the tokens of ServiceAccounts. */
  readonly signingKey: string;
  readonly webhooks: WebhookOptions;
  readonly observe: Observer | undefined;
  readonly isClosed: boolean;
  /** For whatever holds a timer or a stream. Returns a function that takes `cleanUp` back. */
  onClose(cleanUp: () => void): () => void;
  close(): Promise<void>;
  /** Resolves once the CRDs and policies that are stored by now are in force, to a warning for each that cannot be. */
  catchUp(): Awaitable<readonly string[]>;
}

/** An authorized request for a resource that is served. */
export interface Call {
  readonly cluster: Cluster;
  readonly request: ApiRequest;
  /** For a subresource, that of its parent. */
  readonly kind: KindSchema;
}

/** Throws a `Refusal` for any answer but success. */
export type Handler = (call: Call) => Awaitable<Answer>;
