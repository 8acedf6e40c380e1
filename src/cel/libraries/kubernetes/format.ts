import {
  dns1035LabelFault,
  dnsLabelFault,
  dnsSubdomainFault,
  labelValueFault,
  maskFinalHyphen,
  type NameRule,
  qualifiedNameFault,
} from "../../../kube/names.ts";
import { isRequestUri } from "../../../kube/values/url.ts";
import { formatCheck } from "../../../schema/formats/formats.ts";
import { Opaque } from "../../values/opaque.ts";
import { NONE, Optional } from "../../values/optional.ts";
import { forEach, type Library } from "../library.ts";
import { searchCost } from "../searching.ts";

interface Format {
  /** One message for each way in which the text is wrong. */
  readonly faults: (text: string) => string[];
  /** The server charges as for a pattern of this length. */
  readonly patternLength: number;
}

export function formatLibrary(): Library {
  const formats = new Map(Object.entries(namedFormats()).map(([name, format]) => [name, new Opaque("Format", format)]));
  return {
    ...forEach([...formats], ([name, format]) => ({ [`format.${name}(): Format`]: () => format })),
    "format.named(string): optional(Format)": (name: string) => new Optional(formats.get(name)),
    "(Format).validate(string): optional(list(string))": {
      run({ content }: Opaque<Format>, text: string) {
        const faults = content.faults(text);
        return faults.length > 0 ? new Optional(faults) : NONE;
      },
      cost: ({ content }: Opaque<Format>, text: string) => searchCost(text.length, content.patternLength),
    },
  };
}

function namedFormats(): Record<string, Format> {
  const label = nameFaults(dnsLabelFault, 63);
  const subdomain = nameFaults(dnsSubdomainFault, 253);
  const label1035 = nameFaults(dns1035LabelFault, 63);
  const tested = (test: (text: string) => boolean, wanted: string, patternLength: number): Format => ({
    faults: (text) => (test(text) ? [] : [`expected ${wanted}`]),
    patternLength,
  });
  return {
    dns1123Label: { faults: label, patternLength: 30 },
    dns1123Subdomain: { faults: subdomain, patternLength: 60 },
    dns1035Label: { faults: label1035, patternLength: 30 },
    dns1123LabelPrefix: { faults: asPrefix(label), patternLength: 30 },
    dns1123SubdomainPrefix: { faults: asPrefix(subdomain), patternLength: 60 },
    dns1035LabelPrefix: { faults: asPrefix(label1035), patternLength: 30 },
    qualifiedName: { faults: qualifiedNameFaults, patternLength: 60 },
    labelValue: { faults: nameFaults(labelValueFault, 63), patternLength: 40 },
    uri: tested(isRequestUri, "a URL with a scheme, or an absolute path", 1103),
    uuid: tested(schemaFormat("uuid"), "a UUID", 70),
    byte: tested(schemaFormat("byte"), "base64", 84),
    date: tested(schemaFormat("date"), "a date such as 2024-12-31", 70),
    datetime: tested(schemaFormat("datetime"), "a time such as 2024-12-31T23:59:59Z", 70),
  };
}

function schemaFormat(name: string): (text: string) => boolean {
  return (text) => formatCheck(name)?.(text) === true;
}

/** A name that is too long can be misspelt as well, and an expression can count the faults. */
function nameFaults(rule: NameRule, most: number): (text: string) => string[] {
  return (text) => {
    const faults = [rule(text)];
    if (text.length > most) faults.push(rule(abridged(text)));
    return faults.filter((fault) => fault !== undefined);
  };
}

/** A short name that is spelt wrongly in the same ways: what lies between its ends keeps each pair of kinds once. */
function abridged(name: string): string {
  const kinds = name
    .replace(/[a-z]/g, "a")
    .replace(/[A-Z]/g, "A")
    .replace(/\d/g, "0")
    .replace(/[^-\w.]/g, "!");
  const inner = new Set(kinds.match(/[!A_]|[-.]\.|\.-|\./g));
  return [kinds[0], ...inner, kinds.at(-1)].join("a");
}

function asPrefix(faults: (text: string) => string[]): (text: string) => string[] {
  return (prefix) => faults(maskFinalHyphen(prefix));
}

function qualifiedNameFaults(key: string): string[] {
  const parts = key.split("/", 3);
  if (parts.length > 2) return ['expected at most one "/"'];
  const name = parts.pop() ?? "";
  const prefixFaults = parts.flatMap(nameFaults(dnsSubdomainFault, 253));
  return [...prefixFaults, ...(name ? [] : ["expected a name"]), ...nameFaults(qualifiedNameFault, 63)(name)];
}
