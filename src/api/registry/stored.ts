import type { KubeObject } from "../../kube/objects.ts";
import type { Call } from "../cluster.ts";
import { conflict, notFound } from "../errors.ts";
import { storageKeyOf } from "./traits.ts";

export interface Preconditions {
  readonly uid?: string;
  readonly resourceVersion?: string;
}

/** The namespace that a request's objects are in. A Namespace is in none, though its requests name one. */
export function namespaceOf({ request, kind }: Call): string {
  return kind.namespaced ? request.namespace : "";
}

/** The object that a request names, as it is stored. */
export function findStored(call: Call, name = call.request.name): KubeObject | undefined {
  return call.cluster.storage.get(storageKeyOf(call.kind), namespaceOf(call), name);
}

export function getStored(call: Call): KubeObject {
  const stored = findStored(call);
  if (stored) return stored;
  throw notFound(call.kind, call.request.name);
}

export function checkPreconditions(
  { kind, request }: Call,
  stored: KubeObject | undefined,
  wanted: Preconditions = {},
): void {
  for (const field of ["uid", "resourceVersion"] as const) {
    const actual = stored?.metadata[field] ?? "";
    if ((wanted[field] ?? actual) === actual) continue;
    throw conflict(kind, request.name, `the request is for the ${field} "${wanted[field]}", but it has "${actual}"`);
  }
}

/** Repeats an attempt at changing the request's object, until no other write came between its read and its own. */
export function retrying<T>(call: Call, attempt: () => Promise<T | undefined>): Promise<T> {
  return call.cluster.races.run(`${storageKeyOf(call.kind)}/${namespaceOf(call)}/${call.request.name}`, attempt);
}
