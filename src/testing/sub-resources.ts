import { isObject } from "../kube/json.ts";
import { apiVersionOf, parseKindName } from "../kube/objects.ts";
import { destinationOf, kindSentTo } from "../pipeline/match/subresources.ts";
import type { AdmitRequest } from "../pipeline/write/admit-request.ts";

/**
 * Fills in what a test need not spell out. An Eviction or the options of a CONNECT name their subresource, and a Pod
 * that is sent to one of those stands for them.
 */
export function forSubResource(request: AdmitRequest): AdmitRequest {
  const { object } = request;
  if (!isObject(object) || typeof object.kind !== "string") return request;
  const isPod = object.apiVersion === "v1" && object.kind === "Pod";
  const named = isPod ? kindSentTo("pods", request.subResource) : parseKindName(`${object.apiVersion}/${object.kind}`);
  const destination = named && destinationOf(named);
  // A Binding is a resource of its own too, and a Pod does not say which node it is to get.
  if (named?.kind === "Binding") return request;
  // What takes the object itself, such as `status`, takes it by UPDATE.
  if (!destination) return request.subResource ? { operation: "UPDATE", ...request } : request;

  const { operation, subResource } = destination;
  const { name, namespace } = (object.metadata ?? {}) as Pick<AdmitRequest, "name" | "namespace">;
  const metadata = operation === "CONNECT" ? undefined : { name, namespace };
  const standIn = { apiVersion: apiVersionOf(named), kind: named.kind, metadata };
  return { operation, subResource, name, namespace, ...request, object: isPod ? standIn : object };
}
