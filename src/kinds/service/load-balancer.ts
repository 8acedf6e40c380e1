import type { ServiceSpec } from "../../../schemas/types/core-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { qualifiedNameFault } from "../../kube/names.ts";
import type { Kinds } from "../../kube/objects.ts";
import { cidrRule } from "../checks/addresses.ts";
import { checkImmutable } from "../checks/changes.ts";
import { checkName, checkPort } from "../checks/values.ts";
import type { Write } from "../strategy.ts";
import { hasHealthCheck } from "./traits.ts";

type Service = Kinds["v1/Service"];

const RANGES_ANNOTATION = "service.beta.kubernetes.io/load-balancer-source-ranges";
const NEEDS_TYPE = "needs type LoadBalancer";

/** Paths start at the object's root. */
export function checkLoadBalancer(
  { metadata, spec }: Service,
  { old, server }: Write<Service>,
  errors: FieldErrors,
): void {
  const { loadBalancerClass, healthCheckNodePort } = spec;
  const isBalanced = spec.type === "LoadBalancer";
  const rangeRule = cidrRule(
    server.gates,
    old?.spec.loadBalancerSourceRanges?.map((range) => range.trim()),
  );
  const checkRange = (range: string): void => checkName("", range.trim(), rangeRule, errors);

  // The server spells this path with a capital.
  errors.at("spec.LoadBalancerSourceRanges", spec.loadBalancerSourceRanges, (ranges) => {
    if (!isBalanced) errors.forbidden("", NEEDS_TYPE);
    errors.each("", ranges, checkRange);
  });
  const annotated = spec.loadBalancerSourceRanges ? undefined : metadata.annotations?.[RANGES_ANNOTATION];
  errors.at(`metadata.annotations[${RANGES_ANNOTATION}]`, annotated, (ranges) => {
    if (!isBalanced) errors.forbidden("", NEEDS_TYPE);
    const isKept = server.gates.keepsUnchangedAddresses && ranges === old?.metadata.annotations?.[RANGES_ANNOTATION];
    if (ranges.trim() && !isKept) ranges.split(",").forEach(checkRange);
  });

  if (!isBalanced && spec.allocateLoadBalancerNodePorts !== undefined) {
    errors.forbidden("spec.allocateLoadBalancerNodePorts", NEEDS_TYPE);
  }
  if (loadBalancerClass !== undefined) {
    if (isBalanced) checkName("spec.loadBalancerClass", loadBalancerClass, qualifiedNameFault, errors);
    else errors.forbidden("spec.loadBalancerClass", NEEDS_TYPE);
  }
  if (!healthCheckNodePort) return;
  if (hasHealthCheck(spec)) checkPort("spec.healthCheckNodePort", healthCheckNodePort, errors);
  else errors.invalid("spec.healthCheckNodePort", healthCheckNodePort, `${NEEDS_TYPE} and externalTrafficPolicy Local`);
}

export function checkLoadBalancerChanges(spec: ServiceSpec, old: ServiceSpec, errors: FieldErrors): void {
  if (spec.type !== "LoadBalancer" || old.type !== "LoadBalancer") return;
  checkImmutable("loadBalancerClass", spec.loadBalancerClass, old.loadBalancerClass, errors);
  const port = old.healthCheckNodePort;
  if (port && hasHealthCheck(spec) && hasHealthCheck(old) && spec.healthCheckNodePort !== port) {
    errors.forbidden("healthCheckNodePort", `field is immutable: expected ${port}`);
  }
}
