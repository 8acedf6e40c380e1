import type { FieldErrors, PathStep } from "../../kube/field-errors.ts";
import type { NameRule } from "../../kube/names.ts";
import {
  formatCidr,
  formatIp,
  isLinkLocalMulticast,
  isLinkLocalUnicast,
  isLoopback,
  isMappedIpv4,
  isUnspecified,
  networkAddress,
  parseCidr,
  parseIp,
  parseLegacyCidr,
  parseLegacyIp,
  sameIp,
} from "../../kube/values/ip.ts";
import type { Gates } from "../../release/gates.ts";
import { checkName } from "./values.ts";

const AMBIGUOUS = "programs disagree on leading zeros and on IPv4 written as IPv6";

export function ipFault(text: string): string | undefined {
  return parseLegacyIp(text) ? undefined : 'expected an IP address such as "192.0.2.1" or "2001:db8::1"';
}

export function cidrFault(text: string): string | undefined {
  return parseLegacyCidr(text) ? undefined : 'expected a CIDR range such as "192.0.2.0/24" or "2001:db8::/64"';
}

/** The rule for a field that predates strict addresses. What the old object has in `kept` passes. */
export function ipRule(gates: Gates, kept?: readonly (string | undefined)[]): NameRule {
  return ruleFor(gates.StrictIPCIDRValidation ? strictIpFault : ipFault, kept);
}

/** As `ipRule`, for a range. */
export function cidrRule(gates: Gates, kept?: readonly (string | undefined)[]): NameRule {
  return ruleFor(gates.StrictIPCIDRValidation ? strictCidrFault : cidrFault, kept);
}

function ruleFor(rule: NameRule, kept: readonly (string | undefined)[] | undefined): NameRule {
  if (!kept?.length) return rule;
  const known = new Set(kept);
  return (text) => (known.has(text) ? undefined : rule(text));
}

function strictIpFault(text: string): string | undefined {
  const meant = parseLegacyIp(text);
  if (!meant) return ipFault(text);
  const ip = parseIp(text);
  return ip && !isMappedIpv4(ip) ? undefined : `${AMBIGUOUS}: write "${formatIp(meant)}"`;
}

function strictCidrFault(text: string): string | undefined {
  const meant = parseLegacyCidr(text);
  if (!meant) return cidrFault(text);
  const network = networkAddress(meant);
  const remedy = `write "${formatCidr({ ...meant, ip: network })}"`;
  const cidr = parseCidr(text);
  if (!cidr || isMappedIpv4(cidr.ip)) return `${AMBIGUOUS}: ${remedy}`;
  return sameIp(cidr.ip, network) ? undefined : `the address has bits set after the prefix: ${remedy}`;
}

export function familyOf(text: string): "IPv4" | "IPv6" {
  return parseLegacyIp(text)?.length === 16 ? "IPv6" : "IPv4";
}

/** An address that a Service sends traffic to, or takes traffic for. */
export function checkRoutableIp(step: PathStep, text: string | undefined, rule: NameRule, errors: FieldErrors): void {
  checkName(step, text, rule, errors);
  const ip = parseLegacyIp(text ?? "");
  if (ip && (isUnspecified(ip) || isLoopback(ip) || isLinkLocalUnicast(ip) || isLinkLocalMulticast(ip))) {
    errors.invalid(step, text, "expected an address that other nodes can reach: not zero, loopback or link-local");
  }
}

/** The ranges of a Node or a ServiceCIDR: one, or one of each family. */
export function checkRanges(ranges: readonly string[], rule: NameRule, errors: FieldErrors): void {
  errors.each("", ranges, (range) => checkName("", range, rule, errors));
  const families = new Set(ranges.map((range) => parseLegacyCidr(range)?.ip.length));
  if (ranges.length > 1 && families.has(undefined)) errors.add("InternalError", "", "the families are unknown");
  if (ranges.length > 1 && (families.size < ranges.length || families.has(undefined))) {
    errors.invalid("", undefined, "expected at most one range of each IP family");
  }
}
