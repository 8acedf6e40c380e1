import type { Library } from "../../../cel/libraries/library.ts";
import { reading } from "../../../cel/libraries/standard/conversions.ts";
import { Bytes } from "../../../cel/values/bytes.ts";
import { narrow } from "../../../cel/values/numbers.ts";
import type { Value } from "../../../cel/values/value.ts";
import {
  attributesIn,
  certificateFields,
  contentOf,
  keyInCertificate,
  keyInRequest,
  pemBlocks,
  sequenceIn,
  signedFields,
  timeIn,
} from "../../../kube/values/pem.ts";

// Object identifiers, as their bytes.
const COMMON_NAME = "\x55\x04\x03";
const LISTED_NAME_PARTS = {
  Country: "\x55\x04\x06",
  Locality: "\x55\x04\x07",
  Province: "\x55\x04\x08",
  Organization: "\x55\x04\x0a",
  OrganizationalUnit: "\x55\x04\x0b",
};
const ALTERNATIVE_NAMES = "\x55\x1d\x11";
const BASIC_CONSTRAINTS = "\x55\x1d\x13";

const TAGS = { boolean: 0x01, email: 0x81, dnsName: 0x82, extensions: 0xa3 };
const LONGEST_NUMBER = 2048;

/** The fields that policies commonly read, under Go's names. As in Kyverno, the key must be RSA. */
export function certificateLibrary(): Library {
  return { "x509.decode(string): dyn": reading("an RSA certificate or request in PEM", decode) };
}

function decode(text: string): Value | undefined {
  const [block] = pemBlocks(text);
  if (block?.type === "CERTIFICATE") return certificate(block.der);
  if (block?.type !== "CERTIFICATE REQUEST") return undefined;
  const PublicKey = rsaKey(keyInRequest(block.der));
  return PublicKey && { PublicKey, Subject: nameIn(signedFields(block.der)[1]) };
}

function certificate(der: string): Value | undefined {
  const PublicKey = rsaKey(keyInCertificate(der));
  if (!PublicKey) return undefined;
  const fields = certificateFields(der);
  const [serial, , issuer, validity, subject] = fields;
  const [notBefore, notAfter] = sequenceIn(validity).map(timeIn);
  const extensions = sequenceIn(contentOf(fields.find((field) => hasTag(field, TAGS.extensions)))).map(sequenceIn);
  const extension = (id: string): string[] =>
    sequenceIn(contentOf(extensions.find(([name]) => contentOf(name) === id)?.at(-1)));
  const namesWith = (tag: number): string[] | null =>
    orNull(
      extension(ALTERNATIVE_NAMES)
        .filter((name) => hasTag(name, tag))
        .map(contentOf),
    );
  return {
    PublicKey,
    SerialNumber: narrow(BigInt.asIntN(64, numberIn(serial))),
    Issuer: nameIn(issuer),
    Subject: nameIn(subject),
    NotBefore: notBefore,
    NotAfter: notAfter,
    IsCA: extension(BASIC_CONSTRAINTS).some((part) => hasTag(part, TAGS.boolean) && contentOf(part) !== "\0"),
    DNSNames: namesWith(TAGS.dnsName),
    EmailAddresses: namesWith(TAGS.email),
  };
}

function rsaKey(der: string | undefined): { N: string; E: number } | undefined {
  const [modulus, exponent] = sequenceIn(der);
  return exponent ? { N: String(numberIn(modulus)), E: Number(numberIn(exponent)) } : undefined;
}

function nameIn(der: string | undefined): Value {
  const attributes = attributesIn(der);
  const valuesOf = (id: string): Value[] =>
    attributes.filter(([name]) => name === id).map(([, value = ""]) => new Bytes(value).text());
  const lists = Object.entries(LISTED_NAME_PARTS).map(([part, id]) => [part, orNull(valuesOf(id))]);
  return { ...Object.fromEntries(lists), CommonName: valuesOf(COMMON_NAME).at(-1) ?? "" };
}

function numberIn(der: string | undefined): bigint {
  const octets = [...contentOf(der).slice(0, LONGEST_NUMBER)];
  return BigInt(`0x0${octets.map((octet) => octet.charCodeAt(0).toString(16).padStart(2, "0")).join("")}`);
}

function hasTag(der: string | undefined, tag: number): boolean {
  return der?.charCodeAt(0) === tag;
}

/** Go writes an empty list as null. */
function orNull<T>(list: T[]): T[] | null {
  return list.length > 0 ? list : null;
}
