import type { HorizontalPodAutoscalerSpec as SpecV1 } from "kubernetes-types/autoscaling/v1.js";
import type { HorizontalPodAutoscalerSpec as SpecV2 } from "kubernetes-types/autoscaling/v2.js";
import { apiVersionOf, type KubeObject } from "../kube/objects.ts";
import type { RequestInfo } from "../kube/request.ts";

/** The `apiVersion` of the object for a policy that matched the resource under `version`. */
export function apiVersionUnder({ kind, resource }: RequestInfo, version: string): string {
  // A Scale or an Eviction keeps its own version, whatever its parent's is.
  return apiVersionOf(kind.group === resource.group && kind.version === resource.version ? { ...kind, version } : kind);
}

/**
 * An object under another version of its kind. For a CRD without a conversion webhook that is a new `apiVersion` and
 * no more. Of the built-in kinds, only HorizontalPodAutoscaler is served in two versions whose fields differ.
 */
export function converted(object: KubeObject, apiVersion: string): KubeObject {
  if (object.apiVersion === apiVersion) return object;
  if (object.kind !== "HorizontalPodAutoscaler" || !apiVersion.startsWith("autoscaling/")) {
    return { ...object, apiVersion };
  }
  const spec =
    apiVersion === "autoscaling/v1" ? toAutoscalerV1(object.spec as SpecV2) : toAutoscalerV2(object.spec as SpecV1);
  return { ...object, apiVersion, spec };
}

/** Whether a change made under another version can be carried back. */
export function convertsBack({ kind }: RequestInfo): boolean {
  return kind.group !== "autoscaling";
}

function toAutoscalerV1({ metrics, behavior: _, ...shared }: SpecV2): SpecV1 {
  const cpu = metrics?.find(({ resource }) => resource?.name === "cpu" && resource.target.averageUtilization);
  return cpu ? { ...shared, targetCPUUtilizationPercentage: cpu.resource?.target.averageUtilization } : shared;
}

function toAutoscalerV2({ targetCPUUtilizationPercentage: averageUtilization = 80, ...shared }: SpecV1): SpecV2 {
  const resource = { name: "cpu", target: { type: "Utilization", averageUtilization } };
  return { ...shared, metrics: [{ type: "Resource", resource }] };
}
