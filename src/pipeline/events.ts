import type { Cause } from "../kube/field-errors.ts";
import type { RequestInfo } from "../kube/request.ts";
import type { Notice } from "../kube/resource-error.ts";
import type { PatchOperation } from "../patch/diff.ts";

export type Phase = "mutate" | "validate";

/** Who acted on a request. */
export interface Actor {
  /**
   * `server` is a step of the API server's own, named `request`, `schema` (no schema for the kind), `decoding`,
   * `defaults`, `preparation` or `rules`.
   */
  readonly type: "server" | "in-tree" | "policy" | "plugin";
  readonly name: string;
}

/**
 * `warned` and `audited`: it would have denied or changed the object, but its mode is not `enforce`.
 * `failed` and `ignored`: it threw or overran, under the failure policy `Fail` or `Ignore`.
 */
export type Outcome =
  "skipped" | "exempt" | "passed" | "mutated" | "denied" | "warned" | "audited" | "failed" | "ignored";

export interface TraceEntry {
  readonly phase: Phase;
  readonly actor: Actor;
  readonly outcome: Outcome;
  /** Why it was skipped, or how it failed. */
  readonly notes: readonly string[];
  /** What it found wrong, also where its mode or an earlier denial kept that from deciding the request. */
  readonly faults: readonly Cause[];
  readonly warnings: readonly string[];
  /** The audit annotations that it gave, also where an earlier value for the key stands. */
  readonly annotations: readonly (readonly [key: string, value: string])[];
  /** What it changed, from the object that it was given. */
  readonly patch: readonly PatchOperation[];
}

/** For logs and metrics. No event prints an object, and `error` is withheld when the request concerns a Secret. */
export type AdmissionEvent = Happening & {
  /** Set by an app that serves many clusters. */
  readonly cluster?: string;
};

type Happening =
  | {
      readonly type: "hook";
      readonly phase: Phase;
      readonly request: RequestInfo;
      readonly actor: Actor;
      readonly outcome: Outcome;
      readonly seconds: number;
      readonly error: string | undefined;
    }
  | {
      readonly type: "decision";
      readonly route: Phase | "admit";
      /** Absent when `admit()` could not tell what the request is about. */
      readonly request: RequestInfo | undefined;
      readonly allowed: boolean;
      readonly deniedBy: Actor | undefined;
      readonly seconds: number;
    }
  | ({ readonly type: "notice" } & Notice);

export type Observer = (event: AdmissionEvent) => void;

/** The resource is there to be identified. It may be a Secret, so logging the event must not print it. */
export function noticeEvent({ resource, ...notice }: Notice): AdmissionEvent {
  return Object.defineProperty({ type: "notice", ...notice } as const, "resource", { value: resource });
}
