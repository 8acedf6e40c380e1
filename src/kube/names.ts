/** Says what is wrong with a name, or nothing if it is valid. */
export type NameRule = (name: string) => string | undefined;

const DNS_LABEL = /^[a-z0-9](?:[-a-z0-9]*[a-z0-9])?$/;
const DNS_1035_LABEL = /^[a-z](?:[-a-z0-9]*[a-z0-9])?$/;
const DNS_SUBDOMAIN = /^[a-z0-9](?:[-a-z0-9]*[a-z0-9])?(?:\.[a-z0-9](?:[-a-z0-9]*[a-z0-9])?)*$/;
const LABEL_WORD = /^[A-Za-z0-9](?:[-\w.]*[A-Za-z0-9])?$/;
const PORT_NAME = /^[a-z0-9]+(?:-[a-z0-9]+)*$/;
const CONFIG_KEY = /^[-\w.]+$/;

/** RFC 1123: the name of a Namespace, container or volume. */
export function dnsLabelFault(name: string): string | undefined {
  if (name.length > 63) return "expected at most 63 characters";
  if (DNS_LABEL.test(name)) return undefined;
  return 'expected a DNS label such as "web-1": a-z, 0-9 and "-", with a letter or digit at each end';
}

/** RFC 1035, which also wants a letter first: the name of a Service. */
export function dns1035LabelFault(name: string): string | undefined {
  if (name.length > 63) return "expected at most 63 characters";
  if (DNS_1035_LABEL.test(name)) return undefined;
  return 'expected a DNS label such as "web-1": a-z, 0-9 and "-", with a letter first and a letter or digit last';
}

/** The name of most objects. Unlike in DNS, a part between dots may exceed 63 characters. */
export function dnsSubdomainFault(name: string): string | undefined {
  if (name.length > 253) return "expected at most 253 characters";
  if (DNS_SUBDOMAIN.test(name)) return undefined;
  return 'expected a DNS name such as "web-1.example": a-z, 0-9, "-" and ".", with a letter or digit at each end of each part';
}

/** A label's key, a finalizer or a resource name: `name` or `example.com/name`. */
export function qualifiedNameFault(key: string): string | undefined {
  const slash = key.indexOf("/");
  if (slash >= 0 && dnsSubdomainFault(key.slice(0, slash))) {
    return 'expected a lowercase DNS name of at most 253 characters before the "/", as in "example.com/name"';
  }
  const name = slash < 0 ? key : key.slice(slash + 1);
  if (name.length > 63) return 'expected a name of at most 63 characters, not counting a prefix such as "example.com/"';
  if (LABEL_WORD.test(name)) return undefined;
  return 'expected a name of letters, digits, "-", "_" and ".", with a letter or digit at each end, and at most one prefix such as "example.com/"';
}

export function labelValueFault(value: string): string | undefined {
  if (value.length > 63) return "expected a label value of at most 63 characters";
  if (value === "" || LABEL_WORD.test(value)) return undefined;
  return 'expected a label value: letters, digits, "-", "_" and ".", with a letter or digit at each end';
}

/** An IANA service name. */
export function portNameFault(name: string): string | undefined {
  if (name.length > 15) return "expected a port name of at most 15 characters";
  if (PORT_NAME.test(name) && /[a-z]/.test(name)) return undefined;
  return 'expected a port name such as "http-alt": a-z, 0-9 and single hyphens between them, with at least one letter';
}

/** A key of a ConfigMap or Secret, which becomes a file's name. */
export function configKeyFault(key: string): string | undefined {
  if (key.length > 253) return "expected a key of at most 253 characters";
  if (!CONFIG_KEY.test(key)) return 'expected a key of letters, digits, "-", "_" and "."';
  return key === "." || key.startsWith("..") ? 'a key cannot be "." or start with ".."' : undefined;
}

/** The least that any object's name must satisfy, as it is part of a URL. */
export function pathSegmentFault(name: string, isPrefix = false): string | undefined {
  if (!isPrefix && (name === "." || name === "..")) return 'a name cannot be "." or ".."';
  return name.includes("/") || name.includes("%") ? 'a name cannot contain "/" or "%"' : undefined;
}

/** What the server checks in place of a prefix: it overlooks a final hyphen, and the character before that too. */
export function maskFinalHyphen(prefix: string): string {
  return prefix.length > 1 && prefix.endsWith("-") ? `${prefix.slice(0, -2)}a` : prefix;
}

// No vowels, so that no word appears.
export const SUFFIX_ALPHABET = "bcdfghjklmnpqrstvwxz2456789";

/** What the server makes of a `generateName`: at most 63 characters, of which the last five are random. */
export function generateName(prefix: string, random: () => number): string {
  let name = prefix.slice(0, 58);
  for (let left = 5; left > 0; left--) name += SUFFIX_ALPHABET[Math.floor(random() * SUFFIX_ALPHABET.length)];
  return name;
}
