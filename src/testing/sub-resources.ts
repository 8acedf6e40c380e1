import { getKey, isObject } from "../kube/json.ts";
import type { AdmitRequest } from "../pipeline/admit-request.ts";
import { OF_PODS } from "../pipeline/match.ts";

/**
 * Fills in what a test need not spell out. An Eviction or the options of a CONNECT name their subresource, and a Pod
 * that is sent to one of those stands for them.
 */
export function forSubResource(request: AdmitRequest): AdmitRequest {
  const { object } = request;
  if (!isObject(object) || typeof object.kind !== "string") return request;
  const isPod = object.apiVersion === "v1" && object.kind === "Pod";
  const kind = isPod ? Object.keys(OF_PODS).find((each) => OF_PODS[each] === request.subResource) : object.kind;
  const subResource = kind && getKey(OF_PODS, kind);
  // A Binding is a resource of its own too, and a Pod does not say which node it is to get.
  if (!subResource || kind === "Binding") return request;

  const isEviction = kind === "Eviction";
  const apiVersion = isEviction ? "policy/v1" : "v1";
  if (!isPod && object.apiVersion !== apiVersion) return request;
  const { name, namespace } = (object.metadata ?? {}) as Pick<AdmitRequest, "name" | "namespace">;
  const standIn = { apiVersion, kind, ...(isEviction && { metadata: { name, namespace } }) };
  return {
    operation: isEviction ? "CREATE" : "CONNECT",
    subResource,
    name,
    namespace,
    ...request,
    object: isPod ? standIn : object,
  };
}
