import type { Cause } from "../kube/field-errors.ts";
import { failure, invalid as invalidStatus, messageOf, type Status, type StatusDetails } from "../kube/status.ts";
import { PatchError } from "../patch/patch-error.ts";

/** Ends a request with a Status. */
export class Refusal extends Error {
  readonly status: Status;

  constructor(status: Status) {
    super(status.message);
    this.status = status;
  }
}

/** What a Status names: a resource, such as `deployments` of `apps`. */
interface Named {
  readonly group: string;
  readonly resource: string;
}

export function refusal(code: number, message: string, details?: StatusDetails, reason?: string): Refusal {
  return new Refusal(failure(code, message, details, reason));
}

/** The API server answers some of a client's faults with 500 and no reason, and so does this one. */
export function unclassified(message: string): Refusal {
  return refusal(500, message, undefined, "");
}

export function statusOf(error: unknown): Status {
  return error instanceof Refusal || error instanceof PatchError ? error.status : failure(500, messageOf(error));
}

// Clients and people's scripts match the words of these, so they are the server's own.

export function notFound(named: Named, name: string): Refusal {
  return refusal(404, `${titleOf(named, name)} not found`, detailsOf(named, name));
}

export function alreadyExists(named: Named, name: string, remark = ""): Refusal {
  return refusal(409, `${remark}${titleOf(named, name)} already exists`, detailsOf(named, name), "AlreadyExists");
}

export function forbidden(named: Named, name: string, problem: string): Refusal {
  const title = name ? titleOf(named, name) : resourceOf(named);
  return refusal(403, `${title} is forbidden: ${problem}`, detailsOf(named, name));
}

export function outdated(named: Named, name: string): Refusal {
  return conflict(named, name, "the object has been modified; read it again, and make the change to that");
}

export function conflict(named: Named, name: string, problem: string): Refusal {
  return refusal(409, `cannot change ${titleOf(named, name)}: ${problem}`, detailsOf(named, name));
}

export function invalid(kind: { group: string; kind: string }, name: string, causes: Cause[]): Refusal {
  return new Refusal(invalidStatus(kind, name, causes));
}

export function noSuchPath(): Refusal {
  return refusal(404, "the server could not find the requested resource", {});
}

export function expired(version: number): Refusal {
  return refusal(410, `too old resource version: ${version}: list again`, undefined, "Expired");
}

export function detailsOf({ group, resource }: Named, name: string): StatusDetails {
  return { ...(name && { name }), ...(group && { group }), kind: resource };
}

function titleOf(named: Named, name: string): string {
  return `${resourceOf(named)} ${JSON.stringify(name)}`;
}

function resourceOf({ group, resource }: Named): string {
  return group ? `${resource}.${group}` : resource;
}
