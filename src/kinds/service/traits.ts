import type { ServiceSpec } from "../../../schemas/types/core-v1.ts";

export const TOPOLOGY_MODE = "service.kubernetes.io/topology-mode";
export const TOPOLOGY_HINTS = "service.kubernetes.io/topology-aware-hints";

/** An old object that comes from a file, not from a server, may have only `clusterIP`. */
export function clusterIpsOf({ clusterIP, clusterIPs }: ServiceSpec): string[] {
  return clusterIPs ?? (clusterIP ? [clusterIP] : []);
}

export function isHeadless(spec: ServiceSpec): boolean {
  const ips = clusterIpsOf(spec);
  return ips.length === 1 && ips[0] === "None";
}

export function hasNodePorts({ type }: ServiceSpec): boolean {
  return type === "NodePort" || type === "LoadBalancer";
}

export function allocatesNodePorts(spec: ServiceSpec): boolean {
  return spec.type === "NodePort" || (spec.type === "LoadBalancer" && spec.allocateLoadBalancerNodePorts !== false);
}

/** Whether traffic can arrive from outside the cluster. */
export function isExposed(spec: ServiceSpec): boolean {
  return hasNodePorts(spec) || (spec.type === "ClusterIP" && spec.externalIPs !== undefined);
}

export function hasHealthCheck({ type, externalTrafficPolicy }: ServiceSpec): boolean {
  return type === "LoadBalancer" && externalTrafficPolicy === "Local";
}
