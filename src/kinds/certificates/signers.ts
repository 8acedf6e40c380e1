// What the kinds and volumes that name a signer of certificates share.
import type { FieldErrors } from "../../kube/field-errors.ts";
import { dnsSubdomainFault } from "../../kube/names.ts";
import type { Labels } from "../../kube/selector.ts";
import { domainKeyFault, domainNameFault } from "../checks/domains.ts";
import { checkName, checkRange, mapByteLength } from "../checks/values.ts";

const HOUR = 3600;
export const DAY = 24 * HOUR;
const MAX_ANNOTATION_BYTES = 256 * 1024;

export function signerNameFault(name: string): string | undefined {
  const [domain = "", path, excess] = name.split("/");
  const isValid = path && excess === undefined && !domainNameFault(domain) && !path.split(".").some(dnsSubdomainFault);
  return isValid ? undefined : 'expected a domain and a name, such as "example.com/signer"';
}

/** A trust bundle that has a signer is named after it: `example.com:signer:name`. */
export function bundleNameFault(name: string, signerName: string | undefined): string | undefined {
  const prefix = signerName ? `${signerName.replaceAll("/", ":")}:` : "";
  return name.startsWith(prefix)
    ? dnsSubdomainFault(name.slice(prefix.length))
    : `expected it to start with "${prefix}"`;
}

/** Kubernetes' own signers give a Pod's certificate a day at most. */
export function checkMaxExpiration(seconds: number | undefined, signerName: string, errors: FieldErrors): void {
  const isOwn = /^(?:[^/]*\.)?kubernetes\.io(?:\/|$)/.test(signerName);
  checkRange("maxExpirationSeconds", seconds, HOUR, isOwn ? DAY : 91 * DAY, errors);
}

/** What a Pod tells its signer. Paths start at the annotations. */
export function checkUserAnnotations(annotations: Labels, errors: FieldErrors): void {
  for (const key in annotations) checkName("", key.toLowerCase(), domainKeyFault, errors);
  if (mapByteLength(annotations) > MAX_ANNOTATION_BYTES) errors.tooLong("", MAX_ANNOTATION_BYTES);
}
