import { isObject } from "../kube/json.ts";
import { type KubeObject, kindNameOf, parseKindName } from "../kube/objects.ts";
import type { AdmitRequest } from "../pipeline/admit-request.ts";
import { destinationOf } from "../pipeline/subresources.ts";

const POD_OPTIONS = ["PodAttachOptions", "PodExecOptions", "PodPortForwardOptions", "PodProxyOptions"];

/** Fills in what a test need not spell out: a kind such as Eviction implies its operation and its subresource. */
export function forSubResource(request: AdmitRequest): AdmitRequest {
  if (!isObject(request.object) || request.operation === "DELETE") return request;
  const given = request.object as KubeObject;
  const object = (kindNameOf(given) === "v1/Pod" && sentForPod(given, request.subResource)) || given;
  const destination = destinationOf(parseKindName(kindNameOf(object)));
  if (!destination) return request;
  const { operation, subResource } = destination;
  return {
    operation,
    subResource,
    name: given.metadata?.name,
    namespace: given.metadata?.namespace,
    ...request,
    object,
  };
}

/** What a client sends to one of a Pod's subresources, where that is not the Pod. */
function sentForPod({ metadata }: KubeObject, subResource: string | undefined): KubeObject | undefined {
  if (subResource === "eviction") {
    return { apiVersion: "policy/v1", kind: "Eviction", metadata: { name: metadata?.name } };
  }
  const kind = POD_OPTIONS.find((kind) => destinationOf({ group: "", kind })?.subResource === subResource);
  return kind ? ({ apiVersion: "v1", kind } as KubeObject) : undefined;
}
