// Spellings that the older address fields accept, but that other programs may read differently.
import type { PathStep } from "../../kube/field-errors.ts";
import { formatCidr, formatIp, networkAddress, parseLegacyCidr, parseLegacyIp, sameIp } from "../../kube/values/ip.ts";
import type { Advice } from "./advice.ts";

export function warnOfIp(step: PathStep, text: string | undefined, advice: Advice): void {
  const ip = parseLegacyIp(text ?? "");
  if (ip) warnOfSpelling(step, text, formatIp(ip), advice);
}

export function warnOfCidr(step: PathStep, text: string, advice: Advice): void {
  const cidr = parseLegacyCidr(text);
  if (!cidr) return;
  const network = formatCidr({ ...cidr, ip: networkAddress(cidr) });
  if (sameIp(cidr.ip, networkAddress(cidr))) warnOfSpelling(step, text, network, advice);
  else {
    const single = formatCidr({ ...cidr, prefixLength: cidr.ip.length * 8 });
    advice.warn(step, `"${text}" could mean the network "${network}" or the one address "${single}"`);
  }
}

function warnOfSpelling(step: PathStep, text: string | undefined, canonical: string, advice: Advice): void {
  if (text !== canonical) advice.warn(step, `write "${text}" in its standard form, "${canonical}"`);
}
