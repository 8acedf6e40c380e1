import {
  type Cidr,
  cidrContains,
  formatCidr,
  formatIp,
  type Ip,
  ipFamily,
  isGlobalUnicast,
  isLinkLocalMulticast,
  isLinkLocalUnicast,
  isLoopback,
  isMappedIpv4,
  isUnspecified,
  networkAddress,
  parseCidr,
  parseIp,
  sameIp,
} from "../../../kube/values/ip.ts";
import { scanCost, scanning } from "../../values/meter.ts";
import { Opaque } from "../../values/opaque.ts";
import type { Value } from "../../values/value.ts";
import { forEach, type Library } from "../library.ts";
import { unreadable } from "../standard/conversions.ts";

type IpValue = Opaque<Ip>;
type CidrValue = Opaque<Cidr>;

/** Kubernetes' ip and cidr libraries. */
export function networkLibrary(): Library {
  const tests = { isUnspecified, isLoopback, isLinkLocalMulticast, isLinkLocalUnicast, isGlobalUnicast };
  const withIp = (text: string, use: (ip: Ip) => Value): Value => readAs("an IP address", text, readIp, use);
  const withCidr = (text: string, use: (cidr: Cidr) => Value): Value => readAs("a CIDR range", text, readCidr, use);
  return {
    "ip(string): IP": { run: (text: string) => withIp(text, ipValue), cost: scanning },
    "isIP(string): bool": { run: (text: string) => readIp(text) !== undefined, cost: scanning },
    "ip.isCanonical(string): bool": {
      run: (text: string) => withIp(text, (ip) => formatIp(ip) === text),
      cost: (text: string) => scanCost(2 * text.length),
    },
    "string(IP): string": ({ content }: IpValue) => formatIp(content),
    "(IP).family(): int": ({ content }: IpValue) => ipFamily(content),
    ...forEach(Object.entries(tests), ([name, test]) => ({
      [`(IP).${name}(): bool`]: (ip: IpValue) => test(ip.content),
    })),

    "cidr(string): CIDR": { run: (text: string) => withCidr(text, cidrValue), cost: scanning },
    "isCIDR(string): bool": { run: (text: string) => readCidr(text) !== undefined, cost: scanning },
    "string(CIDR): string": ({ content }: CidrValue) => formatCidr(content),
    "(CIDR).ip(): IP": ({ content }: CidrValue) => ipValue(content.ip),
    "(CIDR).prefixLength(): int": ({ content }: CidrValue) => content.prefixLength,
    "(CIDR).masked(): CIDR": ({ content }: CidrValue) => cidrValue({ ...content, ip: networkAddress(content) }),
    "(CIDR).containsIP(IP): bool": {
      run: (cidr: CidrValue, ip: IpValue) => cidrContains(cidr.content, ip.content),
      cost: containsCost,
    },
    "(CIDR).containsIP(string): bool": {
      run: ({ content }: CidrValue, text: string) => withIp(text, (ip) => cidrContains(content, ip)),
      cost: (cidr: CidrValue, text: string) => containsCost(cidr) + scanning(text),
      costIfAmbiguous: containsCost,
    },
    "(CIDR).containsCIDR(CIDR): bool": {
      run: (outer: CidrValue, inner: CidrValue) => encloses(outer.content, inner.content),
      cost: enclosesCost,
    },
    "(CIDR).containsCIDR(string): bool": {
      run: ({ content }: CidrValue, text: string) => withCidr(text, (inner) => encloses(content, inner)),
      cost: (cidr: CidrValue, text: string) => enclosesCost(cidr) + scanning(text),
      costIfAmbiguous: enclosesCost,
    },
  };
}

/** The server charges by the bytes of the prefix. */
function containsCost({ content }: CidrValue): number {
  return scanCost(2 * Math.ceil(content.prefixLength / 8));
}

function enclosesCost(cidr: CidrValue): number {
  return containsCost(cidr) + scanCost(Math.ceil(cidr.content.prefixLength / 8)) + 1;
}

function readAs<T>(
  wanted: string,
  text: string,
  read: (text: string) => T | undefined,
  use: (found: T) => Value,
): Value {
  const found = read(text);
  return found ? use(found) : unreadable(text, wanted);
}

// CEL refuses `::ffff:1.2.3.4`, which programs disagree about.
function readIp(text: string): Ip | undefined {
  const ip = parseIp(text);
  return ip && !isMappedIpv4(ip) ? ip : undefined;
}

function readCidr(text: string): Cidr | undefined {
  const cidr = parseCidr(text);
  return cidr && !isMappedIpv4(cidr.ip) ? cidr : undefined;
}

function ipValue(ip: Ip): IpValue {
  return new Opaque("IP", ip, sameIp);
}

function cidrValue(cidr: Cidr): CidrValue {
  return new Opaque("CIDR", cidr, (a, b) => a.prefixLength === b.prefixLength && sameIp(a.ip, b.ip));
}

function encloses(outer: Cidr, inner: Cidr): boolean {
  return outer.prefixLength <= inner.prefixLength && cidrContains(outer, inner.ip);
}
