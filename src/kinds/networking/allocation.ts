// The kinds in which the API server keeps its ranges, and the addresses that it has given out.

import type { FieldErrors } from "../../kube/field-errors.ts";
import { copy } from "../../kube/json.ts";
import { dnsSubdomainFault, pathSegmentFault } from "../../kube/names.ts";
import type { ObjectHeader } from "../../kube/objects.ts";
import { formatCidr, formatIp, isMappedIpv4, networkAddress, parseCidr, parseIp } from "../../kube/values/ip.ts";
import { cidrFault } from "../checks/addresses.ts";
import { checkImmutable } from "../checks/changes.ts";
import { checkName, checkRequiredName } from "../checks/values.ts";
import { defineKind } from "../define-kind.ts";
import { defineStatus, USERS_METADATA } from "../define-status.ts";

type Parent = { group?: string; resource?: string; namespace?: string; name?: string };

export const serviceCidr = defineKind<ObjectHeader & { spec: { cidrs?: string[] }; status?: object }>({
  name: dnsSubdomainFault,
  subresources: { status: defineStatus({ keeps: USERS_METADATA }) },

  prepare(object, { old, server }) {
    if (server.gates.ServiceCIDRStatusFieldWiping) object.status = copy(old?.status ?? {});
  },

  check({ spec: { cidrs = [] } }, errors, { old }) {
    if (old) return;
    if (cidrs.length === 0) errors.required("spec.cidrs", "expected at least one range");
    else errors.at("spec.cidrs", cidrs, checkServiceRanges);
  },

  // A range of the other family can be added.
  checkUpdate({ spec: { cidrs = [] } }, { spec: { cidrs: oldCidrs = [] } }, errors) {
    const isWidened = oldCidrs.length === 1 && cidrs.length === 2;
    if (!isWidened && cidrs.length !== oldCidrs.length) checkImmutable("spec.cidrs", cidrs, oldCidrs, errors);
    else errors.each("spec.cidrs", oldCidrs, (range, _, index) => checkImmutable("", cidrs[index], range, errors));
    if (isWidened) errors.at("spec.cidrs", cidrs, checkServiceRanges);
  },
});

export const ipAddress = defineKind<ObjectHeader & { spec: { parentRef?: Parent } }>({
  name: addressFault,
  checksNameOnUpdate: true,

  check({ spec: { parentRef } }, errors, { old }) {
    if (old) checkImmutable("spec.parentRef", parentRef, old.spec.parentRef, errors);
    if (parentRef) errors.at("spec.parentRef", parentRef, checkParent);
    else errors.required("spec.parentRef");
  },
});

function addressFault(name: string): string | undefined {
  const ip = parseIp(name);
  if (!ip || isMappedIpv4(ip)) return 'expected an IP address such as "192.0.2.1"';
  return formatIp(ip) === name ? undefined : `expected the canonical form, "${formatIp(ip)}"`;
}

function networkFault(range: string): string | undefined {
  const cidr = parseCidr(range);
  if (!cidr) return 'expected a CIDR range such as "192.0.2.0/24"';
  const canonical = formatCidr({ ...cidr, ip: networkAddress(cidr) });
  return canonical === range ? undefined : `expected the canonical form, "${canonical}"`;
}

function checkServiceRanges(ranges: string[], errors: FieldErrors): void {
  if (ranges.length <= 2) errors.each("", ranges, (range) => checkName("", range, networkFault, errors));
  const isOneFamily = ranges.length === 2 && ranges[0]?.includes(":") === ranges[1]?.includes(":");
  if (ranges.length > 2 || (isOneFamily && !ranges.some(cidrFault))) {
    errors.invalid("", undefined, "expected at most one range of each IP family");
  }
}

function checkParent({ group, resource, namespace, name }: Parent, errors: FieldErrors): void {
  if (group) checkName("group", group, dnsSubdomainFault, errors);
  checkRequiredName("resource", resource, pathSegmentFault, errors);
  checkRequiredName("name", name, pathSegmentFault, errors);
  checkName("namespace", namespace, pathSegmentFault, errors);
}
