import type { Cause } from "../../kube/field-errors.ts";
import type { RequestInfo } from "../../kube/request.ts";
import { describeCause, failure } from "../../kube/status.ts";
import type { Step } from "./chain.ts";
import type { Remark } from "./context.ts";
import type { Denial } from "./run.ts";

/** A hook's refusals as one Status. The first that gives a code decides it. */
export function denialFor({ actor, traits }: Step, refusals: readonly Remark[], request: RequestInfo): Denial {
  const given = refusals.find(({ code }) => code !== undefined)?.code ?? 403;
  const code = Number.isInteger(given) && given >= 400 && given < 600 ? given : 403;
  const { name, kind, resource } = request;

  const faults = refusals.map(worded).map(causeOf);
  // For a 422, kubectl prints the causes alone, so they must name the plugin.
  const causes =
    code === 422 && traits.needsSignature
      ? faults.map((fault) => ({ ...fault, message: `${fault.message} (${actor.name})` }))
      : faults;
  const culprit = traits.needsSignature ? actor.name : `${resource.resource} "${name}" is forbidden`;
  const message = `${culprit}: ${describeRemarks(refusals)}`;
  return {
    deniedBy: actor,
    status: refusals[0]?.status ?? failure(code, message, { name, group: kind.group, kind: kind.kind, causes }),
    faults,
  };
}

export function describeRemarks(remarks: readonly Remark[]): string {
  return remarks.map(worded).map(describeCause).join("; ");
}

/** As a client gets it. */
export function worded(remark: Remark): Remark {
  return remark.preamble ? { ...remark, message: remark.preamble + remark.message } : remark;
}

export function causeOf({ message, field, code, reason }: Omit<Remark, "severity">): Cause {
  if (!field) return { message };
  return { reason: reason ?? (code === 422 ? "FieldValueInvalid" : "FieldValueForbidden"), field, message };
}
