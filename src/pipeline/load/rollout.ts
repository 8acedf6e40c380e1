import type { KubeObject } from "../../kube/objects.ts";
import type { RequestInfo } from "../../kube/request.ts";
import { compileSelector, selectsEverything } from "../../kube/selector.ts";
import { checkKeys } from "./mistakes.ts";

/** What becomes of a denial or a change: it takes effect, or it only leaves a warning or an audit annotation. */
export type Mode = "enforce" | "warn" | "audit";

export const MODES: readonly Mode[] = ["enforce", "warn", "audit"];

/** Lets requests past policies and plugins. A request must meet every condition given, and one entry of each list. */
export interface Exemption {
  /** Goes into the audit annotation. */
  readonly reason: string;
  /** Names of policies and plugins. Absent means all of them, except the in-tree plugins. */
  readonly plugins?: readonly string[];
  readonly namespaces?: readonly string[];
  /** Labels of the object. Whoever may write the object may also set these. */
  readonly labels?: { readonly [key: string]: string };
  readonly users?: readonly string[];
  readonly names?: readonly string[];
  /** A date or an RFC 3339 time, from which the exemption no longer holds. */
  readonly expires?: string;
}

export interface LoadedExemption extends Exemption {
  readonly expiresAt: number;
  covers(request: RequestInfo, object: KubeObject | undefined): boolean;
}

const KEYS = ["reason", "plugins", "namespaces", "labels", "users", "names", "expires"] satisfies (keyof Exemption)[];

export function loadExemption(exemption: Exemption, index: number): LoadedExemption {
  const { reason, namespaces, labels, users, names, expires } = exemption;
  const fault = (problem: string): Error => new Error(`exemptions[${index}]: ${problem}`);
  checkKeys(exemption, KEYS, `key of exemptions[${index}]`);
  if (typeof reason !== "string" || !reason.trim()) throw fault("give a reason");
  if (!namespaces && !users && !names && selectsEverything({ matchLabels: labels })) {
    throw fault("give namespaces, labels, users or names; to lift a rule for everyone, set its mode to audit");
  }
  // `includes` on a lone string would match any part of it.
  if (![exemption.plugins, namespaces, users, names].every((list) => list === undefined || Array.isArray(list))) {
    throw fault("plugins, namespaces, users and names must be lists");
  }
  const expiresAt = expires === undefined ? Number.POSITIVE_INFINITY : Date.parse(expires);
  if (Number.isNaN(expiresAt) || (expires !== undefined && !/^\d{4}-\d\d-\d\d/.test(expires))) {
    throw fault(`expires: "${expires}" is no date; write 2030-01-31 or 2030-01-31T12:00:00Z`);
  }

  const hasLabels = compileSelector({ matchLabels: labels });
  return {
    ...exemption,
    expiresAt,
    covers: (request, object) =>
      (namespaces?.includes(request.namespace) ?? true) &&
      (users?.includes(request.userInfo.username ?? "") ?? true) &&
      (names?.includes(request.name || (object?.metadata?.name ?? "")) ?? true) &&
      hasLabels(object?.metadata?.labels),
  };
}
