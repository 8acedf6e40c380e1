import type { ServiceSpec } from "../../../schemas/types/core-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { dnsSubdomainFault } from "../../kube/names.ts";
import type { Kinds } from "../../kube/objects.ts";
import type { Gates } from "../../release/gates.ts";
import { checkRoutableIp, ipRule } from "../checks/addresses.ts";
import { checkLabels } from "../checks/labels.ts";
import { checkEnum, checkRange, checkRequiredName } from "../checks/values.ts";
import { defineKind } from "../define-kind.ts";
import { checkAddressChanges, checkAddresses, defaultFamilies } from "./cluster-ips.ts";
import { checkLoadBalancer, checkLoadBalancerChanges } from "./load-balancer.ts";
import { serviceNameRule } from "./names.ts";
import { checkNodePortsAreFree, checkNodePortsExist, checkPorts, warnOfNodePorts } from "./ports.ts";
import { serviceStatus } from "./status.ts";
import { isExposed, isHeadless, TOPOLOGY_HINTS, TOPOLOGY_MODE } from "./traits.ts";
import { dropFieldsOfOldType, keepAllocations } from "./updates.ts";
import { warnOfService } from "./warnings.ts";

type Service = Kinds["v1/Service"];

const TYPES = ["ClusterIP", "ExternalName", "LoadBalancer", "NodePort"];
const TRAFFIC_POLICIES = ["Cluster", "Local"];
const DEFAULT_AFFINITY_SECONDS = 10_800;
const MAX_AFFINITY_SECONDS = 86_400;

export const service = defineKind<Service>({
  name: (name, _isPrefix, _service, { server }) => serviceNameRule(server.gates)(name),
  checksNameOnUpdate: { until: "sparesServiceAndSetNames" },
  status: { loadBalancer: {} },
  subresources: { status: serviceStatus },
  warnings: warnOfService,

  defaults({ spec, status }, { gates }) {
    spec.type ||= "ClusterIP";
    spec.sessionAffinity ||= "None";
    if (spec.sessionAffinity === "None") delete spec.sessionAffinityConfig;
    if (spec.sessionAffinity === "ClientIP") {
      ((spec.sessionAffinityConfig ??= {}).clientIP ??= {}).timeoutSeconds ??= DEFAULT_AFFINITY_SECONDS;
    }
    for (const port of spec.ports ?? []) {
      port.protocol ||= "TCP";
      port.targetPort ||= port.port;
    }
    if (isExposed(spec)) spec.externalTrafficPolicy ||= "Cluster";
    if (spec.type !== "ExternalName" && TYPES.includes(spec.type)) spec.internalTrafficPolicy ??= "Cluster";
    if (spec.type === "LoadBalancer") {
      spec.allocateLoadBalancerNodePorts ??= true;
      for (const point of status?.loadBalancer?.ingress ?? []) {
        if (point.ip && gates.LoadBalancerIPMode) point.ipMode ??= "VIP";
      }
    }
  },

  prepare({ spec, status }, write) {
    const old = write.old?.spec;
    if (old) keepAllocations(spec, old);
    if (spec.clusterIP) spec.clusterIPs ??= [spec.clusterIP];
    if (spec.type !== "ExternalName") defaultFamilies(spec, old);
    if (!write.server.gates.ServiceTrafficDistribution && !old?.trafficDistribution) delete spec.trafficDistribution;
    if (old) dropFieldsOfOldType(spec, old);
    if (status && spec.type !== "LoadBalancer") status.loadBalancer = {};
    // The server clears this as it answers, so a value that it would refuse must survive until the check.
    if (spec.type === "ExternalName" && TRAFFIC_POLICIES.includes(spec.internalTrafficPolicy ?? "")) {
      delete spec.internalTrafficPolicy;
    }
    warnOfNodePorts(spec, write);
  },

  precheck({ spec }, errors, { old, server }) {
    if (spec.type !== "ExternalName") {
      errors.at("spec", spec, () => checkAddresses(spec, old?.spec, server.gates, errors));
    }
    if (!old && errors.causes.length === 0) errors.at("spec", spec, checkNodePortsAreFree);
  },

  check(object, errors, write) {
    const { old, server, request } = write;
    checkTopologyAnnotations(object, errors);
    checkLoadBalancer(object, write, errors);
    errors.at("spec", object.spec, (spec) => {
      checkType(spec, errors);
      checkPorts(spec, !old, errors);
      checkNodePortsExist(spec, request.dryRun, errors);
      errors.at("selector", spec.selector, checkLabels);
      const addressRule = ipRule(server.gates, old?.spec.externalIPs);
      errors.each("externalIPs", spec.externalIPs, (ip) => checkRoutableIp("", ip, addressRule, errors));
      checkRouting(spec, server.gates, errors);
    });
  },

  checkUpdate({ spec }, old, errors) {
    errors.at("spec", spec, () => {
      checkAddressChanges(spec, old.spec, errors);
      checkLoadBalancerChanges(spec, old.spec, errors);
    });
  },
});

function checkTopologyAnnotations({ metadata: { annotations } }: Service, errors: FieldErrors): void {
  const mode = annotations?.[TOPOLOGY_MODE];
  if (mode !== undefined && mode !== (annotations?.[TOPOLOGY_HINTS] ?? mode)) {
    errors.invalid(`metadata.annotations[${TOPOLOGY_MODE}]`, mode, `expected the same value as in ${TOPOLOGY_HINTS}`);
  }
}

function checkType(spec: ServiceSpec, errors: FieldErrors): void {
  const { type } = spec;
  checkEnum("type", type, TYPES, errors);
  if (isHeadless(spec) && (type === "NodePort" || type === "LoadBalancer")) {
    errors.invalid("clusterIPs[0]", "None", `a ${type} Service cannot be headless`);
  }
  if (type !== "ExternalName") return;
  for (const field of ["clusterIPs", "ipFamilies", "ipFamilyPolicy"] as const) {
    if (spec[field] !== undefined) errors.forbidden(field, "an ExternalName Service has no address of its own");
  }
  checkRequiredName("externalName", spec.externalName?.replace(/\.$/, ""), dnsSubdomainFault, errors);
}

function checkRouting(spec: ServiceSpec, gates: Gates, errors: FieldErrors): void {
  checkEnum("sessionAffinity", spec.sessionAffinity, ["ClientIP", "None"], errors);
  if (spec.sessionAffinity === "ClientIP") {
    const seconds = spec.sessionAffinityConfig?.clientIP?.timeoutSeconds;
    checkRange("sessionAffinityConfig.clientIP.timeoutSeconds", seconds, 1, MAX_AFFINITY_SECONDS, errors);
  }

  const policy = spec.externalTrafficPolicy;
  if (isExposed(spec)) checkEnum("externalTrafficPolicy", policy, TRAFFIC_POLICIES, errors);
  else if (policy) {
    errors.invalid("externalTrafficPolicy", policy, "needs type NodePort or LoadBalancer, or externalIPs");
  }
  checkEnum("internalTrafficPolicy", spec.internalTrafficPolicy, TRAFFIC_POLICIES, errors);

  const distributions = gates.PreferSameTrafficDistribution
    ? ["PreferClose", "PreferSameZone", "PreferSameNode"]
    : ["PreferClose"];
  checkEnum("trafficDistribution", spec.trafficDistribution, distributions, errors);
}
