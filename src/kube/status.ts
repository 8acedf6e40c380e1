import type { Cause } from "./field-errors.ts";

/** A Kubernetes Status that reports a failure. */
export interface Status {
  apiVersion: "v1";
  kind: "Status";
  status: "Failure";
  code: number;
  reason: string;
  message: string;
  details?: StatusDetails;
}

export interface StatusDetails {
  name?: string;
  group?: string;
  kind?: string;
  causes?: Cause[];
  retryAfterSeconds?: number;
}

const REASONS: Record<number, string> = {
  400: "BadRequest",
  401: "Unauthorized",
  403: "Forbidden",
  404: "NotFound",
  405: "MethodNotAllowed",
  406: "NotAcceptable",
  408: "Timeout",
  409: "Conflict",
  410: "Expired",
  413: "RequestEntityTooLarge",
  415: "UnsupportedMediaType",
  422: "Invalid",
  429: "TooManyRequests",
  500: "InternalError",
  503: "ServiceUnavailable",
  504: "Timeout",
};

/** `reason` is needed only where a code has several, as 409 has AlreadyExists beside Conflict. */
export function failure(
  code: number,
  message: string,
  details?: StatusDetails,
  reason: string = REASONS[code] ?? "",
): Status {
  return { apiVersion: "v1", kind: "Status", status: "Failure", code, reason, message, ...(details && { details }) };
}

/** The 422 for an object that breaks its kind's rules. */
export function invalid({ group, kind }: { group: string; kind: string }, name: string, causes: Cause[]): Status {
  const message = `${group ? `${kind}.${group}` : kind} "${name}" is invalid: ${causes.map(describeCause).join("; ")}`;
  return failure(422, message, { name, group, kind, causes });
}

export function describeCause({ field, message }: Cause): string {
  return field ? `${field}: ${message}` : message;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
