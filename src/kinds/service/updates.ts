import type { ServiceSpec } from "../../../schemas/types/core-v1.ts";
import { equal } from "../../kube/json.ts";
import { allocatesNodePorts, clusterIpsOf, hasHealthCheck, hasNodePorts, isExposed } from "./traits.ts";

/** A manifest that is applied again says nothing of what the cluster allocated, and must not lose it. */
export function keepAllocations(spec: ServiceSpec, old: ServiceSpec): void {
  const oldIps = clusterIpsOf(old);
  if (spec.type !== "ExternalName" && old.clusterIP) spec.clusterIP ||= old.clusterIP;
  // A client that knows only clusterIP leaves clusterIPs out, or as it was.
  if (spec.clusterIP !== old.clusterIP && equal(spec.clusterIPs, oldIps)) delete spec.clusterIPs;
  if (spec.clusterIP && spec.clusterIP === old.clusterIP) spec.clusterIPs ??= [...oldIps];

  if (allocatesNodePorts(spec) && allocatesNodePorts(old)) {
    const taken = nodePortsOf(spec);
    const byName = new Map(old.ports?.map(({ name, nodePort }) => [name, nodePort]));
    for (const port of spec.ports ?? []) {
      const kept = byName.get(port.name);
      if (kept && !taken.has(kept)) port.nodePort ||= kept;
    }
  }
  if (hasHealthCheck(spec) && old.healthCheckNodePort) spec.healthCheckNodePort ||= old.healthCheckNodePort;
}

/** When the type changes, the fields that only the old type had go with it, unless the update changes them too. */
export function dropFieldsOfOldType(spec: ServiceSpec, old: ServiceSpec): void {
  const drop = (field: keyof ServiceSpec): void => {
    if (equal(spec[field], old[field])) delete spec[field];
  };
  if (spec.type === "ExternalName" && old.type !== "ExternalName") {
    if (spec.clusterIP === old.clusterIP && equal(clusterIpsOf(spec), clusterIpsOf(old))) {
      delete spec.clusterIP;
      delete spec.clusterIPs;
    }
    drop("ipFamilies");
    drop("ipFamilyPolicy");
  }
  if (hasNodePorts(old) && !hasNodePorts(spec)) {
    const known = nodePortsOf(old);
    const ports = spec.ports ?? [];
    if (ports.every(({ nodePort }) => !nodePort || known.has(nodePort))) for (const port of ports) delete port.nodePort;
  }
  if (hasHealthCheck(old) && !hasHealthCheck(spec)) drop("healthCheckNodePort");
  if (isExposed(old) && !isExposed(spec)) drop("externalTrafficPolicy");
  if (old.type === "LoadBalancer" && spec.type !== "LoadBalancer") {
    drop("allocateLoadBalancerNodePorts");
    drop("loadBalancerClass");
  }
}

function nodePortsOf({ ports }: ServiceSpec): Set<number | undefined> {
  return new Set(ports?.map(({ nodePort }) => nodePort));
}
