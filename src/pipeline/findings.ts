import type { Cause } from "../kube/field-errors.ts";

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
 * - `error` refuses the request.
 * - `audit` would refuse it, if the rule were enforced.
 * - `warning` is advice, or tells of a change or a failure that had no effect.
 * - `note` tells how the answer came about.
 */
export type Severity = "error" | "audit" | "warning" | "note";

/** The part of a loaded resource that holds a rule, such as a policy's `spec.validations[2]`. */
export interface RuleSource {
  readonly kind: string;
  readonly name: string;
  readonly field: string;
}

/** One thing that a step had to say. Its message is the author's own, without the wording that a Status adds. */
export interface Finding extends Cause {
  readonly by: Actor;
  readonly severity: Severity;
  readonly source?: RuleSource;
  /** The step had a Secret in hand. Errors are withheld already, but an author's own message may quote a value. */
  readonly touchedSecret?: boolean;
}

/** The `reason` of the note that a rule was decided on a Namespace that nobody listed. */
export const ASSUMED_NAMESPACE = "AssumedNamespace";
