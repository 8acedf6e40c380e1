import type { Cause } from "../../kube/field-errors.ts";
import type { RequestInfo } from "../../kube/request.ts";
import { describeCause, failure } from "../../kube/status.ts";
import type { Actor } from "../events.ts";
import type { Reason } from "./context.ts";
import type { Denial } from "./run.ts";

/** A hook's reasons as one Status. The first reason that gives a code decides it. */
export function denialFor(actor: Actor, reasons: readonly Reason[], request: RequestInfo): Denial {
  const given = reasons.find((reason) => reason.code !== undefined)?.code ?? 403;
  const code = Number.isInteger(given) && given >= 400 && given < 600 ? given : 403;
  const { name, kind, resource } = request;

  const faults = faultsOf(reasons);
  // For a 422, kubectl prints the causes alone, so they must name the plugin.
  const isAnonymous = code === 422 && actor.type === "plugin";
  const causes = isAnonymous
    ? faults.map((fault) => ({ ...fault, message: `${fault.message} (${actor.name})` }))
    : faults;
  const culprit = actor.type === "plugin" ? actor.name : `${resource.resource} "${name}" is forbidden`;
  const message = `${culprit}: ${describeReasons(reasons)}`;
  return {
    deniedBy: actor,
    status: failure(code, message, { name, group: kind.group, kind: kind.kind, causes }),
    faults,
  };
}

export function describeReasons(reasons: readonly Reason[]): string {
  return reasons.map(describeCause).join("; ");
}

export function faultsOf(reasons: readonly Reason[]): Cause[] {
  return reasons.map(({ message, field, code, reason = code === 422 ? "FieldValueInvalid" : "FieldValueForbidden" }) =>
    field ? { reason, field, message } : { message },
  );
}
