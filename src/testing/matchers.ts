import type { Cause } from "../kube/field-errors.ts";
import { isObject } from "../kube/json.ts";
import { describeCause, type Status } from "../kube/status.ts";
import type { Actor } from "../pipeline/findings.ts";

/** What a denial must show. With both `field` and `message`, one fault must have the two. */
export interface ExpectedDenial {
  readonly field?: string;
  /** A part of the message, or a pattern for it. */
  readonly message?: string | RegExp;
  readonly code?: number;
  /** The name of the policy or plugin. */
  readonly by?: string;
}

interface MatcherResult {
  readonly pass: boolean;
  message(): string;
}

/** The result of `admit()`, or the `response` of an AdmissionReview. */
interface Verdict {
  readonly allowed: boolean;
  readonly status?: Partial<Status>;
  readonly deniedBy?: Actor;
  readonly faults?: readonly Cause[];
  readonly warnings?: readonly string[];
}

/** For `expect.extend`. `postern/testing/vitest` registers them, with their types. */
export const matchers = {
  toBeAdmitted(received: unknown): MatcherResult {
    const verdict = verdictOf(received);
    return {
      pass: verdict.allowed,
      message: () => `expected the request ${verdict.allowed ? "not " : ""}to be admitted, ${outcome(verdict)}`,
    };
  },

  toBeDenied(received: unknown, expected: ExpectedDenial = {}): MatcherResult {
    const verdict = verdictOf(received);
    const pass = !verdict.allowed && meets(verdict, expected);
    const wanted = Object.entries(expected).map(
      ([key, value]) => `${key} ${typeof value === "string" ? `"${value}"` : value}`,
    );
    const how = wanted.length > 0 ? ` with ${wanted.join(", ")}` : "";
    return { pass, message: () => `expected the request ${pass ? "not " : ""}to be denied${how}, ${outcome(verdict)}` };
  },
};

// A throw, since `.not` would turn a failed match into a pass.
function verdictOf(received: unknown): Verdict {
  const verdict = isObject(received) ? (received.response ?? received) : undefined;
  if (isObject(verdict) && typeof verdict.allowed === "boolean") return verdict as unknown as Verdict;
  const hint = received instanceof Promise ? ": await it first" : "";
  throw new TypeError(`expected the result of admit(), or an AdmissionReview with a response${hint}`);
}

function meets(verdict: Verdict, { field, message, code, by }: ExpectedDenial): boolean {
  const says = (text = ""): boolean =>
    message === undefined || (typeof message === "string" ? text.includes(message) : text.search(message) !== -1);
  if (code !== undefined && verdict.status?.code !== code) return false;
  if (by !== undefined && verdict.deniedBy?.name !== by) return false;
  if (field === undefined) return says(verdict.status?.message);
  return faultsOf(verdict).some((fault) => fault.field === field && says(fault.message));
}

function faultsOf({ faults, status }: Verdict): readonly Cause[] {
  return faults ?? status?.details?.causes ?? [{ message: status?.message ?? "no reason was given" }];
}

function outcome(verdict: Verdict): string {
  const warnings = (verdict.warnings ?? []).map((warning) => `\n  warning: ${warning}`).join("");
  if (verdict.allowed) return `but it was admitted${warnings}`;
  const { deniedBy, status } = verdict;
  const who = deniedBy ? ` by ${deniedBy.type} "${deniedBy.name}"` : "";
  const faults = faultsOf(verdict).map((fault) => `\n  ${describeCause(fault)}`);
  return `but it was denied${who} (${status?.code}):${faults.join("")}${warnings}`;
}
