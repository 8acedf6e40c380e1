import type { Json } from "../kube/json.ts";
import type { Spelling } from "../kube/json-spelling.ts";
import type { KubeObject } from "../kube/objects.ts";
import type { UserInfo } from "../kube/request.ts";

export const PATCH_TYPES = {
  json: "application/json-patch+json",
  merge: "application/merge-patch+json",
  strategic: "application/strategic-merge-patch+json",
  apply: "application/apply-patch+yaml",
} as const;

/** What a request is about. Parts that it lacks are "". */
export interface Target {
  /** `get`, `list`, `watch`, `create`, `update`, `patch`, `delete` or `deletecollection`. */
  readonly verb: string;
  readonly group: string;
  readonly version: string;
  /** "" for a path that names no resource, such as `/version`. Its verb is then the method, in lower case. */
  readonly resource: string;
  readonly subresource: string;
  /** A request for a Namespace has its name here too, as authorization expects. */
  readonly namespace: string;
  /** For a list or a watch, the name that its field selector asks for. */
  readonly name: string;
  readonly path: string;
}

/** All that authorization goes by. */
export interface Attributes extends Target {
  readonly user: UserInfo;
}

export interface Body {
  /** Such as `application/merge-patch+json`. */
  readonly mediaType: string;
  /** Absent if the body is empty. It is never modified. */
  readonly value: Json | undefined;
  /** The paths of the keys that the text gave twice. */
  readonly duplicates?: readonly string[];
  readonly fractions?: Spelling["fractions"];
  readonly unabridged?: Spelling["unabridged"];
}

export interface ApiRequest extends Attributes {
  /** The options, such as `dryRun` and `labelSelector`. */
  readonly query: URLSearchParams;
  readonly body: Body;
  /** Names the field manager, unless the query does. */
  readonly userAgent: string;
  /** Handlers add to these. They are sent with a refusal too. */
  readonly warnings: Set<string>;
}

export interface Answer<T extends object = object> {
  readonly code: number;
  readonly body: T;
}

export interface List {
  readonly kind: string;
  readonly apiVersion: string;
  readonly metadata: {
    readonly resourceVersion: string;
    readonly continue?: string;
    readonly remainingItemCount?: number;
  };
  readonly items: readonly KubeObject[];
}

export function success(rest: { details?: object; code?: number }): object {
  return { kind: "Status", apiVersion: "v1", metadata: {}, status: "Success", ...rest };
}
