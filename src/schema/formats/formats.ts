import { getKey } from "../../kube/json.ts";
import { dnsLabelFault, dnsSubdomainFault } from "../../kube/names.ts";
import { parseIp, parseLegacyCidr, parseLegacyIp } from "../../kube/values/ip.ts";
import { isRequestUri } from "../../kube/values/url.ts";
import { parseDuration } from "./duration.ts";
import { isEmailAddress } from "./email.ts";
import { isDate } from "./time.ts";

type FormatCheck = (text: string) => boolean;

const DATE = /^(\d{4})-(\d\d)-(\d\d)$/;
// Any character may lead the fraction, and the zone's numbers are not checked.
const CLOCK = /^(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:[^\n]\d+)?(?:z|[+-]\d\d:\d\d)$/u;
const BASE64 = /^[A-Za-z0-9+/]+={0,2}$/;
const MAC = /^[\da-f]{2}([:-])[\da-f]{2}(?:\1[\da-f]{2})+$|^[\da-f]{4}(?:\.[\da-f]{4})+$/i;
const RGB = /^rgb\((?:[\t\n\f\r ]*(?:\d|[1-9]\d|1\d\d|2[0-4]\d|25[0-5])[\t\n\f\r ]*(?:,(?!\))|(?=\)$))){3}\)$/;
const CARD =
  /^(?:4\d{12}(?:\d{3})?|5[1-5]\d{14}|6(?:011|5\d\d)\d{12}|3[47]\d{13}|3(?:0[0-5]|[68]\d)\d{11}|(?:2131|1800|35\d{3})\d{11})$/;
const LONE_HOST = /^[\d\p{S}\p{L}]-?[\d\p{S}\p{L}]*$/u;
const HOST_LABEL = /^(?!-)[-\d\p{S}\p{L}]+(?<!-)$/u;
const TOP_DOMAIN = /^\p{L}{2,}$/u;

const FORMATS: Readonly<Record<string, FormatCheck>> = {
  bsonobjectid: (text) => /^[\da-f]{24}$/i.test(text),
  byte: (text) => text.length % 4 === 0 && BASE64.test(text),
  cidr: (text) => parseLegacyCidr(text) !== undefined,
  creditcard: isCardNumber,
  date: isFullDate,
  datetime: isDateTime,
  duration: (text) => parseDuration(text) !== undefined,
  email: isEmailAddress,
  hexcolor: (text) => /^#?(?:[\da-f]{3}){1,2}$/i.test(text),
  hostname: isHostname,
  ipv4: (text) => text.includes(".") && parseLegacyIp(text) !== undefined,
  ipv6: (text) => text.includes(":") && parseIp(text) !== undefined,
  isbn: (text) => isIsbn10(text) || isIsbn13(text),
  isbn10: isIsbn10,
  isbn13: isIsbn13,
  mac: (text) => text.length < 60 && MAC.test(text) && [12, 16, 40].includes(text.replace(/[:.-]/g, "").length),
  password: () => true,
  rgbcolor: (text) => RGB.test(text),
  ssn: (text) => /^\d{3}[- ]\d\d[- ]\d{4}$/.test(text),
  uri: isRequestUri,
  uuid: (text) => isUuid(text, /^/),
  uuid3: (text) => isUuid(text, /^.{12}3/),
  uuid4: (text) => isUuid(text, /^.{12}4...[89ab]/i),
  uuid5: (text) => isUuid(text, /^.{12}5...[89ab]/i),
};

/** The check for a string `format`, if the server enforces it. Hyphens in the name do not count. */
export function formatCheck(format: string): FormatCheck | undefined {
  return getKey(FORMATS, format.replaceAll("-", ""));
}

/** The same for the formats of Kubernetes' own names, which only later releases enforce. */
export function nameFormatCheck(format: string): FormatCheck | undefined {
  const name = format.replaceAll("-", "");
  if (name === "k8sshortname") return (text) => !dnsLabelFault(text);
  return name === "k8slongname" ? (text) => !dnsSubdomainFault(text) : undefined;
}

function isFullDate(text: string): boolean {
  const [, year, month, day] = DATE.exec(text) ?? [];
  return isDate(Number(year), Number(month), Number(day));
}

function isDateTime(text: string): boolean {
  const [date = "", clock = ""] = text.toLowerCase().split("t", 2);
  return isFullDate(date) && CLOCK.test(clock);
}

function isUuid(text: string, version: RegExp): boolean {
  return /^[\da-f]{8}(?:-?[\da-f]{4}){3}-?[\da-f]{12}$/i.test(text) && version.test(text.replaceAll("-", ""));
}

/** Without a dot, a hyphen may only come second. */
function isHostname(text: string): boolean {
  const bytes = (part: string): number => new TextEncoder().encode(part).length;
  if (text.length > 255 || bytes(text) > 255) return false;
  const labels = text.split(".");
  if (labels.some((label) => bytes(label) > 63)) return false;
  const last = labels.pop() as string;
  return labels.length === 0
    ? LONE_HOST.test(last)
    : TOP_DOMAIN.test(last) && labels.every((one) => HOST_LABEL.test(one));
}

function isIsbn10(text: string): boolean {
  const digits = text.replace(/[\t\n\f\r -]/g, "");
  return /^\d{9}[\dX]$/.test(digits) && checksum(digits, (digit, index) => digit * (index + 1)) % 11 === 0;
}

function isIsbn13(text: string): boolean {
  const digits = text.replace(/[\t\n\f\r -]/g, "");
  return /^\d{13}$/.test(digits) && checksum(digits, (digit, index) => digit * (index % 2 ? 3 : 1)) % 10 === 0;
}

function isCardNumber(text: string): boolean {
  const digits = text.replace(/\D/g, "");
  const luhn = (digit: number, index: number): number =>
    (digits.length - index) % 2 ? digit : digit * 2 - (digit > 4 ? 9 : 0);
  return CARD.test(digits) && checksum(digits, luhn) % 10 === 0;
}

function checksum(digits: string, weigh: (digit: number, index: number) => number): number {
  return [...digits].reduce((sum, digit, index) => sum + weigh(digit === "X" ? 10 : Number(digit), index), 0);
}
