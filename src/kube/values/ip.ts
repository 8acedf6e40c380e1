/** An IP address: 4 bytes for IPv4, 16 for IPv6. */
export type Ip = readonly number[];

export interface Cidr {
  /** As written: bits past the prefix may be set. */
  readonly ip: Ip;
  readonly prefixLength: number;
}

/** The legacy form differs from the strict one only in taking leading zeros. */
interface Syntax {
  readonly decimal: RegExp;
  readonly hexadecimal: RegExp;
}

const STRICT: Syntax = { decimal: /^(?:0|[1-9]\d{0,2})$/, hexadecimal: /^[\da-f]{1,4}$/i };
const LEGACY: Syntax = { decimal: /^\d+$/, hexadecimal: /^[\da-f]+$/i };

/** As Go's `netip.ParseAddr`, without zones. `::ffff:1.2.3.4` stays an IPv6 address. */
export function parseIp(text: string): Ip | undefined {
  return readIp(text, STRICT);
}

/** As the fields of built-in kinds: `010.0.0.1` is `10.0.0.1`, and so is `::ffff:10.0.0.1`. */
export function parseLegacyIp(text: string): Ip | undefined {
  const ip = readIp(text, LEGACY);
  return ip && isMappedIpv4(ip) ? ip.slice(12) : ip;
}

/** As Go's `netip.ParsePrefix`. */
export function parseCidr(text: string): Cidr | undefined {
  return readCidr(text, STRICT);
}

/** As the fields of built-in kinds: `010.0.0.0/08` is `10.0.0.0/8`, and so is `::ffff:10.0.0.0/104`. */
export function parseLegacyCidr(text: string): Cidr | undefined {
  const cidr = readCidr(text, LEGACY);
  if (!cidr || !isMappedIpv4(cidr.ip) || cidr.prefixLength < 96) return cidr;
  return { ip: cidr.ip.slice(12), prefixLength: cidr.prefixLength - 96 };
}

export function ipFamily(ip: Ip): 4 | 6 {
  return ip.length === 4 ? 4 : 6;
}

/** Whether this is an IPv4 address in IPv6 form, `::ffff:1.2.3.4`. */
export function isMappedIpv4(ip: Ip): boolean {
  return ip.length === 16 && ip.every((byte, index) => index >= 12 || byte === (index < 10 ? 0 : 0xff));
}

/** The canonical form of RFC 5952: lower case, with the first longest run of zeros as `::`. */
export function formatIp(ip: Ip): string {
  if (ip.length === 4) return ip.join(".");
  if (isMappedIpv4(ip)) return `::ffff:${ip.slice(12).join(".")}`;
  const groups = Array.from({ length: 8 }, (_, i) => ((ip[2 * i] ?? 0) * 256 + (ip[2 * i + 1] ?? 0)).toString(16));
  for (let length = 8; length >= 2; length--) {
    for (let start = 0; start + length <= 8; start++) {
      if (groups.slice(start, start + length).some((group) => group !== "0")) continue;
      return `${groups.slice(0, start).join(":")}::${groups.slice(start + length).join(":")}`;
    }
  }
  return groups.join(":");
}

export function formatCidr({ ip, prefixLength }: Cidr): string {
  return `${formatIp(ip)}/${prefixLength}`;
}

export function sameIp(a: Ip, b: Ip): boolean {
  return a.length === b.length && a.every((byte, index) => byte === b[index]);
}

/** The network's first address: the bits past the prefix are cleared. */
export function networkAddress({ ip, prefixLength }: Cidr): Ip {
  return ip.map((byte, index) => byte & (0xff00 >> Math.min(Math.max(prefixLength - 8 * index, 0), 8)));
}

/** False for an address of the other family. */
export function cidrContains(cidr: Cidr, ip: Ip): boolean {
  return sameIp(networkAddress(cidr), networkAddress({ ip, prefixLength: cidr.prefixLength }));
}

export function isUnspecified(ip: Ip): boolean {
  return ip.every((byte) => byte === 0);
}

export function isLoopback(ip: Ip): boolean {
  return ip.length === 4 ? ip[0] === 127 : ip[15] === 1 && isUnspecified(ip.slice(0, 15));
}

function isMulticast([first = 0, ...rest]: Ip): boolean {
  return rest.length === 3 ? first >> 4 === 0xe : first === 0xff;
}

export function isLinkLocalUnicast(ip: Ip): boolean {
  const [first, second = 0] = ip;
  return ip.length === 4 ? first === 169 && second === 254 : first === 0xfe && (second & 0xc0) === 0x80;
}

export function isLinkLocalMulticast(ip: Ip): boolean {
  const [first, second = 0, third] = ip;
  return ip.length === 4 ? first === 224 && second === 0 && third === 0 : first === 0xff && (second & 0xf) === 2;
}

/** Private ranges count as global, as they do in Go. */
export function isGlobalUnicast(ip: Ip): boolean {
  const isBroadcast = ip.length === 4 && ip.every((byte) => byte === 255);
  return !(isBroadcast || isUnspecified(ip) || isLoopback(ip) || isMulticast(ip) || isLinkLocalUnicast(ip));
}

function readCidr(text: string, syntax: Syntax): Cidr | undefined {
  const slash = text.indexOf("/");
  const length = text.slice(slash + 1);
  if (slash < 0 || !syntax.decimal.test(length)) return undefined;
  const ip = readIp(text.slice(0, slash), syntax);
  return ip && Number(length) <= ip.length * 8 ? { ip, prefixLength: Number(length) } : undefined;
}

function readIp(text: string, syntax: Syntax): Ip | undefined {
  return text.includes(":") ? readIpv6(text, syntax) : readIpv4(text, syntax);
}

function readIpv4(text: string, syntax: Syntax): Ip | undefined {
  const parts = text.split(".", 5);
  const isValid = parts.length === 4 && parts.every((part) => syntax.decimal.test(part) && Number(part) <= 255);
  return isValid ? parts.map(Number) : undefined;
}

function readIpv6(text: string, syntax: Syntax): Ip | undefined {
  const [before = "", after, excess] = text.split("::", 3);
  const head = readGroups(before, syntax, after === undefined);
  const tail = readGroups(after ?? "", syntax, true);
  if (!head || !tail || excess !== undefined) return undefined;
  const missing = 16 - head.length - tail.length;
  // "::" stands for at least one group.
  if (after === undefined ? missing !== 0 : missing <= 0) return undefined;
  return [...head, ...new Array<number>(missing).fill(0), ...tail];
}

function readGroups(text: string, syntax: Syntax, endsAddress: boolean): Ip | undefined {
  const groups = text ? text.split(":", 9) : [];
  const embedded = endsAddress && groups.at(-1)?.includes(".") ? readIpv4(groups.pop() ?? "", syntax) : [];
  const values = groups.map((group) => (syntax.hexadecimal.test(group) ? Number.parseInt(group, 16) : Infinity));
  if (!embedded || values.some((value) => value > 0xffff)) return undefined;
  return [...values.flatMap((value) => [value >> 8, value & 0xff]), ...embedded];
}
