import type { Cause } from "../kube/field-errors.ts";
import type { RequestInfo } from "../kube/request.ts";
import type { Notice } from "../kube/resource-error.ts";
import type { PatchOperation } from "../patch/diff.ts";
import type { Actor } from "./findings.ts";

export type Phase = "mutate" | "validate";

/**
 * `warned` and `audited`: it would have denied or changed the object, but its mode is not `enforce`.
 * `failed` and `ignored`: it threw or overran, under the failure policy `Fail` or `Ignore`.
 */
export type Outcome =
  "skipped" | "exempt" | "passed" | "mutated" | "denied" | "warned" | "audited" | "failed" | "ignored";

/**
 * What a policy made of a request that it matched, whatever its actions and failure policy then did: `skip` for a
 * condition that is false or an exception, and `error` for an expression or lookup that failed.
 */
export type Conclusion = "skip" | "pass" | "fail" | "error";

export interface TraceEntry {
  readonly phase: Phase;
  readonly actor: Actor;
  readonly outcome: Outcome;
  /** Absent for a plugin, and for a policy that did not match. */
  readonly conclusion?: Conclusion;
  /** Why it was skipped, or how it failed. */
  readonly notes: readonly string[];
  /** What it found wrong, also where its mode or an earlier denial kept that from deciding the request. */
  readonly faults: readonly Cause[];
  readonly warnings: readonly string[];
  /** The audit annotations that it gave, also where an earlier value for the key stands. */
  readonly annotations: readonly (readonly [key: string, value: string])[];
  /** What it changed, from the object that it was given. */
  readonly patch: readonly PatchOperation[];
  /** It had a Secret in hand, so the values in `patch` are not for logs or reports. */
  readonly touchedSecret?: boolean;
}

/** For logs and metrics. No event prints an object, and a hook that touched a Secret has its words withheld. */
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
      /** What it would have refused or changed, had it been enforced. */
      readonly violations: readonly string[];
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

/** A verdict that was reached since `started` on the clock of `performance.now()`. */
export function decisionEvent(
  route: Phase | "admit",
  request: RequestInfo | undefined,
  deniedBy: Actor | undefined,
  started: number,
): AdmissionEvent {
  const seconds = (performance.now() - started) / 1000;
  return { type: "decision", route, request, allowed: !deniedBy, deniedBy, seconds };
}
