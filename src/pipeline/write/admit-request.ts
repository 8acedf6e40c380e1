import { isObject, type JsonObject, MAX_DEPTH } from "../../kube/json.ts";
import type { GroupVersionResource } from "../../kube/objects.ts";
import type { FieldValidation, Operation, UserInfo } from "../../kube/request.ts";
import { failure, type Status } from "../../kube/status.ts";

/** A write, as a client would send it to the API server. It is never modified. */
export interface AdmitRequest {
  /** CREATE unless given. */
  readonly operation?: Operation;
  /** Needed except on DELETE. */
  readonly object?: object | null;
  /** The stored object. Needed on UPDATE and DELETE. For a Scale, it is the old Scale or the object that is scaled. */
  readonly oldObject?: object | null;
  /** The object's own unless given, and else `default`. */
  readonly namespace?: string;
  readonly name?: string;
  /** Needed only where the object's kind does not tell, as for a Scale or the options of a CONNECT. */
  readonly resource?: GroupVersionResource;
  readonly subResource?: string;
  /** CreateOptions, UpdateOptions or DeleteOptions. */
  readonly options?: object | null;
  readonly dryRun?: boolean;
  readonly userInfo?: UserInfo;
  /** What an unknown field causes. `Warn` unless given, as on the API server. */
  readonly fieldValidation?: FieldValidation;
}

export const OPERATIONS: readonly unknown[] = ["CREATE", "UPDATE", "DELETE", "CONNECT"];
const FIELD_VALIDATIONS: readonly unknown[] = [undefined, "Strict", "Warn", "Ignore"];
const MAX_OBJECT_BYTES = 3 * 1024 * 1024;

/** Why a request cannot be read at all, if it cannot. It may come from JSON, so no type is taken on trust. */
export function malformed(request: unknown): Status | undefined {
  const fault = isObject(request) ? shapeFault(request) : "the request must be an object";
  if (fault) return failure(400, fault);

  const { object, oldObject, options } = request as JsonObject;
  const bytes = leastBytes(object, MAX_DEPTH);
  if (bytes + leastBytes(oldObject, MAX_DEPTH) + leastBytes(options, MAX_DEPTH) === Number.POSITIVE_INFINITY) {
    return failure(400, `the request nests more than ${MAX_DEPTH} levels deep`);
  }
  return bytes > MAX_OBJECT_BYTES
    ? failure(413, "the object is larger than the API server's limit of 3 MiB")
    : undefined;
}

function shapeFault(request: JsonObject): string | undefined {
  const { operation = "CREATE", object, oldObject, resource } = request;
  if (request.kind === "AdmissionReview") return "an AdmissionReview goes to /mutate or /validate";
  if (request.apiVersion && !object && !oldObject) return "expected a request: wrap the manifest, as in { object }";
  if (!OPERATIONS.includes(operation)) return `operation: expected ${OPERATIONS.join(", ")}`;
  if (!FIELD_VALIDATIONS.includes(request.fieldValidation)) return "fieldValidation: expected Strict, Warn or Ignore";
  if (resource !== undefined && !hasStrings(resource, "group", "version", "resource")) {
    return "resource: expected { group, version, resource }";
  }
  return (
    commonFault(request) ??
    (operation === "DELETE" ? undefined : objectFault("object", object, operation)) ??
    (operation === "UPDATE" || operation === "DELETE" ? objectFault("oldObject", oldObject, operation) : undefined)
  );
}

/** Checks the optional fields that an `admit()` request and an AdmissionRequest share. */
export function commonFault({
  name,
  namespace,
  subResource,
  dryRun,
  options,
  userInfo,
}: JsonObject): string | undefined {
  if (typeof (name ?? "") !== "string") return "name: expected a string";
  if (typeof (namespace ?? "") !== "string") return "namespace: expected a string";
  if (typeof (subResource ?? "") !== "string") return "subResource: expected a string";
  if (typeof (dryRun ?? false) !== "boolean") return "dryRun: expected true or false";
  if (!isObject(options ?? {})) return "options: expected an object";
  const user = userInfo ?? {};
  if (!isObject(user) || typeof (user.username ?? "") !== "string" || !Array.isArray(user.groups ?? [])) {
    return "userInfo: expected { username, groups }";
  }
  return undefined;
}

export function hasStrings(value: unknown, ...keys: string[]): boolean {
  return isObject(value) && keys.every((key) => typeof value[key] === "string");
}

function objectFault(field: string, object: unknown, operation: unknown): string | undefined {
  if (!isObject(object)) return `${field}: ${operation} needs a Kubernetes object here`;
  const missing = ["apiVersion", "kind"].filter((key) => typeof object[key] !== "string" || !object[key]);
  return missing.length > 0 ? `${field}: ${missing.join(" and ")} must be set` : undefined;
}

/** No JSON text of the value is shorter than this. Infinite if it nests too deep, as a cycle does. */
function leastBytes(value: unknown, levels: number): number {
  if (typeof value === "string") return value.length + 2;
  if (typeof value !== "object" || value === null) return value === undefined ? 0 : 1;
  if (levels === 0) return Number.POSITIVE_INFINITY;
  let bytes = 1;
  if (Array.isArray(value)) {
    for (let i = 0; i < value.length && bytes !== Number.POSITIVE_INFINITY; i++) {
      bytes += 1 + leastBytes(value[i], levels - 1);
    }
    return bytes;
  }
  for (const key in value) {
    bytes += key.length + 4 + leastBytes((value as JsonObject)[key], levels - 1);
    if (bytes === Number.POSITIVE_INFINITY) break;
  }
  return bytes;
}
