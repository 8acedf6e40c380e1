// Defaults are those of an IPv4 cluster. Nothing is refused that a dual-stack or IPv6 cluster would take.

import type { ServiceSpec } from "../../../schemas/types/core-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { equal } from "../../kube/json.ts";
import type { NameRule } from "../../kube/names.ts";
import type { Gates } from "../../release/gates.ts";
import { familyOf, ipFault, ipRule } from "../checks/addresses.ts";
import { checkDistinct } from "../checks/repeats.ts";
import { checkEnum, checkName } from "../checks/values.ts";
import { clusterIpsOf, isHeadless } from "./traits.ts";

const FAMILIES = ["IPv4", "IPv6"];
const POLICIES = ["PreferDualStack", "RequireDualStack", "SingleStack"];

export function defaultFamilies(spec: ServiceSpec, old: ServiceSpec | undefined): void {
  // Its endpoints are managed elsewhere, and may be of either family.
  const isUnmanaged = spec.clusterIP === "None" && !spec.selector;
  const policy = (spec.ipFamilyPolicy ??= old?.ipFamilyPolicy ?? (isUnmanaged ? "RequireDualStack" : "SingleStack"));
  if (old && policy === "SingleStack") {
    if (equal(spec.clusterIPs, old.clusterIPs)) spec.clusterIPs?.splice(1);
    if (equal(spec.ipFamilies, old.ipFamilies)) spec.ipFamilies?.splice(1);
  }

  if (dropsFamily(spec, old)) return;
  // An old object with two families shows that its cluster has both.
  if (policy !== "SingleStack" && old?.ipFamilies?.length === 2) spec.ipFamilies ??= [...old.ipFamilies];
  const families = (spec.ipFamilies ??= []);
  for (const ip of clusterIpsOf(spec).slice(families.length, 2)) {
    if (!ipFault(ip) && !families.includes(familyOf(ip))) families.push(familyOf(ip));
  }
  if (families.length === 0) families.push("IPv4");
  if (families.length === 1 && (policy === "RequireDualStack" || (policy === "PreferDualStack" && isUnmanaged))) {
    families.push(families[0] === "IPv4" ? "IPv6" : "IPv4");
  }
}

/** What the server checks before it allocates. Paths start inside the spec. */
export function checkAddresses(
  spec: ServiceSpec,
  old: ServiceSpec | undefined,
  gates: Gates,
  errors: FieldErrors,
): void {
  const { ipFamilies = [], ipFamilyPolicy: policy } = spec;
  const ips = clusterIpsOf(spec);
  const oldIps = old ? clusterIpsOf(old) : [];
  if (ips[0] !== spec.clusterIP) {
    errors.invalid("clusterIPs", undefined, "expected clusterIP to be set to the first of these");
  }
  errors.each("ipFamilies", ipFamilies, (family) => checkEnum("", family, FAMILIES, errors));
  checkDistinct("ipFamilies", ipFamilies, "", String, errors);
  checkEnum("ipFamilyPolicy", policy, POLICIES, errors);
  if (!isHeadless(spec)) checkClusterIps(ips, ipRule(gates, oldIps), ipFamilies, errors);
  if (errors.causes.length > 0) return;

  if (policy === "SingleStack" && (ips.length > 1 || ipFamilies.length > 1)) {
    errors.invalid("ipFamilyPolicy", policy, "two IP families need PreferDualStack or RequireDualStack");
  } else if (policy !== "SingleStack" && (dropsFamily(spec, old) || (ips.length === 1 && oldIps.length > 1))) {
    errors.invalid("ipFamilyPolicy", policy, "expected SingleStack, to give up the second family");
  }
}

function dropsFamily(spec: ServiceSpec, old: ServiceSpec | undefined): boolean {
  return spec.ipFamilies?.length === 1 && old?.ipFamilies?.length === 2;
}

function checkClusterIps(ips: string[], rule: NameRule, families: string[], errors: FieldErrors): void {
  const faults = errors.causes.length;
  errors.each("clusterIPs", ips, (ip, _, index) => {
    if (index > 0 || ip !== "None") checkName("", ip, rule, errors);
  });
  const isSound = errors.causes.length === faults && ips[0] !== "None";
  if (ips[0] === "None" || ips.length > 2 || (isSound && new Set(ips.map(familyOf)).size < ips.length)) {
    errors.invalid("clusterIPs", undefined, 'expected "None" alone, or at most one address of each family');
  }
  if (!isSound) return;
  errors.each("clusterIPs", ips, (ip, _, index) => {
    const family = families[index] ?? "";
    if (FAMILIES.includes(family) && familyOf(ip) !== family) {
      errors.invalid("", ip, `expected an ${family} address, as ipFamilies says`);
    }
  });
}

/** A second address can come and go, but none can change. */
export function checkAddressChanges(spec: ServiceSpec, old: ServiceSpec, errors: FieldErrors): void {
  if (spec.type === "ExternalName" || old.type === "ExternalName") return;
  const oldIps = clusterIpsOf(old);
  errors.each("clusterIPs", spec.clusterIPs, (ip, _, index) => {
    // An old object from a file lacks its allocated address, but certainly is not headless.
    const isChanged = oldIps.length === 0 ? ip === "None" : ip !== (oldIps[index] ?? ip);
    if (isChanged) errors.invalid("", ip, "field is immutable: to change a cluster IP, create the Service anew");
  });
  const family = spec.ipFamilies?.[0];
  if (!isHeadless(spec) && !isHeadless(old) && family !== (old.ipFamilies?.[0] ?? family)) {
    errors.invalid("ipFamilies[0]", family, "field is immutable: to change the first family, create the Service anew");
  }
}
