import type { FieldErrors, PathStep } from "../../kube/field-errors.ts";
import {
  isLinkLocalMulticast,
  isLinkLocalUnicast,
  isLoopback,
  isUnspecified,
  parseLegacyCidr,
  parseLegacyIp,
} from "../../kube/values/ip.ts";
import { checkName } from "./values.ts";

export function ipFault(text: string): string | undefined {
  return parseLegacyIp(text) ? undefined : 'expected an IP address such as "192.0.2.1" or "2001:db8::1"';
}

export function cidrFault(text: string): string | undefined {
  return parseLegacyCidr(text) ? undefined : 'expected a CIDR range such as "192.0.2.0/24" or "2001:db8::/64"';
}

export function familyOf(text: string): "IPv4" | "IPv6" {
  return parseLegacyIp(text)?.length === 16 ? "IPv6" : "IPv4";
}

/** An address that a Service sends traffic to, or takes traffic for. */
export function checkRoutableIp(step: PathStep, text: string | undefined, errors: FieldErrors): void {
  const ip = parseLegacyIp(text ?? "");
  if (!ip) errors.invalid(step, text ?? "", ipFault("") as string);
  else if (isUnspecified(ip) || isLoopback(ip) || isLinkLocalUnicast(ip) || isLinkLocalMulticast(ip)) {
    errors.invalid(step, text, "expected an address that other nodes can reach: not zero, loopback or link-local");
  }
}

/** The ranges of a Node or a ServiceCIDR: one, or one of each family. */
export function checkRanges(ranges: readonly string[], errors: FieldErrors): void {
  errors.each("", ranges, (range) => checkName("", range, cidrFault, errors));
  const families = new Set(ranges.map((range) => parseLegacyCidr(range)?.ip.length));
  if (ranges.length > 1 && (families.size < ranges.length || families.has(undefined))) {
    errors.invalid("", undefined, "expected at most one range of each IP family");
  }
}
