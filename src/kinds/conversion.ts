import { apiVersionOf, type KubeObject } from "../kube/objects.ts";
import type { RequestInfo } from "../kube/request.ts";
import { toAutoscalerV1, toAutoscalerV2 } from "./autoscaling/versions.ts";
import { fromCoreEvent, toCoreEvent } from "./event-versions.ts";

/** The `apiVersion` of the object for a policy that matched the resource under `version`. */
export function apiVersionUnder({ kind, resource }: RequestInfo, version: string): string {
  // A Scale or an Eviction keeps its own version, whatever its parent's is.
  return apiVersionOf(kind.group === resource.group && kind.version === resource.version ? { ...kind, version } : kind);
}

/** By the `apiVersion/Kind` that they give. Each of these kinds is served in two versions whose fields differ. */
const CONVERSIONS = new Map([
  ["autoscaling/v1/HorizontalPodAutoscaler", toAutoscalerV1],
  ["autoscaling/v2/HorizontalPodAutoscaler", toAutoscalerV2],
  ["v1/Event", toCoreEvent],
  ["events.k8s.io/v1/Event", fromCoreEvent],
]);

/** An object under another version of its kind. For a CRD without a conversion webhook, only `apiVersion` changes. */
export function converted(object: KubeObject, apiVersion: string): KubeObject {
  if (object.apiVersion === apiVersion) return object;
  return CONVERSIONS.get(`${apiVersion}/${object.kind}`)?.(object) ?? { ...object, apiVersion };
}

/** Whether a change made under another version can be carried back. */
export function convertsBack({ kind }: RequestInfo): boolean {
  return kind.group !== "autoscaling";
}
