import { isObject, type Json, type JsonObject } from "../kube/json.ts";
import type { GroupVersionKind, GroupVersionResource, KubeObject } from "../kube/objects.ts";
import type { RequestInfo } from "../kube/request.ts";
import type { Subjects } from "../pipeline/hooks/run.ts";
import { commonFault, hasStrings, OPERATIONS } from "../pipeline/write/admit-request.ts";
import { Refusal } from "./responses.ts";

export interface Review extends Subjects {
  readonly apiVersion: string;
}

type Sent = { readonly [Key in keyof RequestInfo]?: RequestInfo[Key] | null } & Pick<
  RequestInfo,
  "uid" | "operation" | "kind" | "resource"
> & { readonly object?: KubeObject | null; readonly oldObject?: KubeObject | null };

/** Reads an AdmissionReview. Its objects are used in place, as the API server has decoded them already. */
export function readReview(body: Json): Review | Refusal {
  const fault = isObject(body) ? reviewFault(body) : "the body must be a JSON object";
  if (fault) return new Refusal(400, `not a valid AdmissionReview: ${fault}`);

  const { apiVersion, request: sent } = body as unknown as { apiVersion: string; request: Sent };
  const kind = withGroup(sent.kind);
  const resource = withGroup(sent.resource);
  const subResource = sent.subResource ?? "";
  return {
    apiVersion,
    object: sent.object ?? undefined,
    oldObject: sent.oldObject ?? undefined,
    request: {
      uid: sent.uid,
      operation: sent.operation,
      kind,
      resource,
      subResource,
      requestKind: sent.requestKind ?? kind,
      requestResource: sent.requestResource ?? resource,
      requestSubResource: sent.requestSubResource ?? subResource,
      name: sent.name ?? "",
      namespace: sent.namespace ?? "",
      userInfo: sent.userInfo ?? {},
      dryRun: sent.dryRun ?? false,
      options: sent.options ?? undefined,
    },
  };
}

function reviewFault({ apiVersion, kind, request }: JsonObject): string | undefined {
  if (apiVersion !== "admission.k8s.io/v1" && apiVersion !== "admission.k8s.io/v1beta1") {
    return "apiVersion: expected admission.k8s.io/v1";
  }
  if (kind !== "AdmissionReview") return "kind: expected AdmissionReview";
  if (!isObject(request)) return "request: expected an object";
  const fault = requestFault(request);
  return fault && `request.${fault}`;
}

function requestFault(request: JsonObject): string | undefined {
  const { uid, operation, kind, resource, object, oldObject } = request;
  if (typeof uid !== "string" || !uid) return "uid: expected a string";
  if (!OPERATIONS.includes(operation)) return `operation: expected ${OPERATIONS.join(", ")}`;
  if (!isTriple(kind, "kind")) return "kind: expected { group, version, kind }";
  if (!isTriple(resource, "resource")) return "resource: expected { group, version, resource }";
  if (!isTriple(request.requestKind ?? kind, "kind")) return "requestKind: expected { group, version, kind }";
  if (!isTriple(request.requestResource ?? resource, "resource")) {
    return "requestResource: expected { group, version, resource }";
  }
  if (operation !== "DELETE" && !isObject(object)) return `object: ${operation} needs an object here`;
  return commonFault(request) ?? objectFault("object", object) ?? objectFault("oldObject", oldObject);
}

/** Just what matching reads. */
function objectFault(field: string, object: Json | undefined): string | undefined {
  if (object === undefined || object === null) return undefined;
  if (!isObject(object)) return `${field}: expected an object or null`;
  const { metadata = {} } = object;
  if (!isObject(metadata)) return `${field}.metadata: expected an object`;
  if (!isObject(metadata.labels ?? {})) return `${field}.metadata.labels: expected an object`;
  return Array.isArray(metadata.finalizers ?? []) ? undefined : `${field}.metadata.finalizers: expected a list`;
}

function isTriple(value: Json | undefined, last: string): boolean {
  return hasStrings(value, "version", last) && typeof ((value as JsonObject).group ?? "") === "string";
}

function withGroup<T extends GroupVersionKind | GroupVersionResource>(triple: T): T {
  return typeof triple.group === "string" ? triple : { ...triple, group: "" };
}
