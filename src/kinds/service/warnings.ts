import type { Endpoints, ServiceSpec } from "../../../schemas/types/core-v1.ts";
import type { EndpointSlice } from "../../../schemas/types/discovery-v1.ts";
import type { Kinds } from "../../kube/objects.ts";
import type { Gates } from "../../release/gates.ts";
import { warnOfCidr, warnOfIp } from "../advice/addresses.ts";
import type { Advice } from "../advice/advice.ts";
import { warnOfAnnotation } from "../advice/deprecations.ts";
import type { Write } from "../strategy.ts";
import { isHeadless, TOPOLOGY_HINTS, TOPOLOGY_MODE } from "./traits.ts";

const SLICE_CONTROLLERS = ["endpointslice-controller.k8s.io", "endpointslicemirroring-controller.k8s.io"];

export function warnOfService(
  { metadata, spec }: Kinds["v1/Service"],
  advice: Advice,
  { server }: Write<unknown>,
): void {
  warnOfAnnotation(metadata, TOPOLOGY_HINTS, `use ${TOPOLOGY_MODE}`, advice);
  advice.at("spec", spec, () => {
    advice.each("clusterIPs", spec.clusterIPs, (ip) => warnOfIp("", ip, advice));
    advice.each("externalIPs", spec.externalIPs, (ip) => warnOfIp("", ip, advice));
    warnOfIp("loadBalancerIP", spec.loadBalancerIP, advice);
    advice.each("loadBalancerSourceRanges", spec.loadBalancerSourceRanges, (range) => warnOfCidr("", range, advice));
    warnOfIdleFields(spec, advice, server.gates);
    if (server.gates.deprecatesPreferClose && spec.trafficDistribution === "PreferClose") {
      advice.warn("trafficDistribution", "PreferClose is deprecated: its new name is PreferSameZone");
    }
  });
}

function warnOfIdleFields(spec: ServiceSpec, advice: Advice, gates: Gates): void {
  const isAlias = spec.type === "ExternalName";
  const hasNoAddress = gates.warnsOfHeadlessFields && isHeadless(spec);
  if (spec.externalName && !isAlias) advice.warn("externalName", "it has no effect without type: ExternalName");
  if (hasNoAddress && spec.loadBalancerIP) advice.warn("loadBalancerIP", "it has no effect on a headless Service");
  if (hasNoAddress && spec.sessionAffinity !== "None") {
    // The capital is the server's.
    advice.warn("SessionAffinity", "it has no effect on a headless Service");
  }
  if (!spec.externalIPs) return;
  if (isAlias || hasNoAddress) advice.warn("externalIPs", "they have no effect on a Service without a cluster IP");
  else if (gates.deprecatesExternalIps) advice.warn("externalIPs", "deprecated, and some clusters ignore them");
}

export function warnOfEndpoints({ metadata, subsets }: Endpoints, advice: Advice, { server }: Write<unknown>): void {
  const isControllers = metadata?.labels?.["endpoints.kubernetes.io/managed-by"] === "endpoint-controller";
  if (isControllers || !server.gates.warnsOfAddressSpelling) return;
  advice.each("subsets", subsets, (subset) => {
    for (const list of ["addresses", "notReadyAddresses"] as const) {
      advice.each(list, subset[list], ({ ip }) => warnOfIp("ip", ip, advice));
    }
  });
}

export function warnOfSlice(slice: EndpointSlice, advice: Advice, { old, server }: Write<unknown>): void {
  // The server's path has a spec that the kind lacks.
  if (!old && slice.addressType === "FQDN") advice.warn("spec.addressType", "FQDN is deprecated");
  const manager = slice.metadata?.labels?.["endpointslice.kubernetes.io/managed-by"] ?? "";
  if (SLICE_CONTROLLERS.includes(manager) || !server.gates.warnsOfAddressSpelling) return;
  advice.each("endpoints", slice.endpoints, ({ addresses }) =>
    advice.each("addresses", addresses, (ip) => warnOfIp("", ip, advice)),
  );
}
