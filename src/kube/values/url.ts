import { parseIp } from "./ip.ts";

/** The parts of a URL as Go's `net/url` finds them. Unlike the web's `URL`, it tidies nothing but the scheme. */
export interface Url {
  readonly scheme: string;
  /** What follows the scheme when no slash does, as in `mailto:a@b`. */
  readonly opaque: string;
  readonly user: string | undefined;
  /** Unescaped, with any port and brackets. */
  readonly host: string;
  /** This and the rest are as written. */
  readonly path: string;
  readonly query: string | undefined;
  readonly fragment: string;
}

const CONTROL = /[^ -~\x80-\uffff]/;
const BAD_ESCAPE = /%(?![\da-f]{2})/i;
const BAD_USER = /[^-\w.:~!$&'()*+,;=%@]/;
// A host may escape only "%" and bytes beyond ASCII.
const BAD_HOST = /[^-\w.:~!$&'()*+,;=[\]<>"%\x80-\uffff]|%(?!25|[89a-f][\da-f])/i;
const PORT = /^(?::\d*)?$/;

/** As Go's `url.Parse`, which takes relative references too. */
export function parseUrl(text: string): Url | undefined {
  const [reference, fragment = ""] = cut(text, "#");
  return BAD_ESCAPE.test(fragment) ? undefined : read(reference, fragment, false);
}

/** As Go's `url.ParseRequestURI`: a URL with a scheme, or an absolute path. */
export function isRequestUri(text: string): boolean {
  return read(text, "", true) !== undefined;
}

/** Without the brackets of an IPv6 address. */
export function hostAndPort({ host }: Url): [hostname: string, port: string] {
  const colon = host.lastIndexOf(":");
  const hasPort = colon >= 0 && PORT.test(host.slice(colon));
  const name = hasPort ? host.slice(0, colon) : host;
  return [name.startsWith("[") && name.endsWith("]") ? name.slice(1, -1) : name, hasPort ? host.slice(colon + 1) : ""];
}

/** The path as written, unless it has a character that needs escaping: then all of it is escaped anew. */
export function escapedPath({ path }: Url): string {
  if (!/[^-\w.~!$&'()*+,;=:@[\]%/]/.test(path)) return path;
  const escaped = Array.from(unescapedBytes(path), (byte) => {
    const character = String.fromCharCode(byte);
    return /[-\w.~$&+,/:;=@]/.test(character) ? character : `%${byte.toString(16).toUpperCase().padStart(2, "0")}`;
  });
  return escaped.join("");
}

/** The names and values of the query. A malformed pair is passed over. */
export function queryPairs({ query = "" }: Url): [name: string, value: string][] {
  const pairs = query.split("&").filter((pair) => pair && !pair.includes(";") && !BAD_ESCAPE.test(pair));
  return pairs.map((pair) => {
    const [name, value = ""] = cut(pair.replaceAll("+", " "), "=");
    return [unescaped(name), unescaped(value)];
  });
}

function read(text: string, fragment: string, isRequest: boolean): Url | undefined {
  if (CONTROL.test(text)) return undefined;
  const scheme = /^[a-z][-+.a-z\d]*(?=:)/i.exec(text)?.[0].toLowerCase() ?? "";
  const [rest, query] = cut(scheme ? text.slice(scheme.length + 1) : text, "?");
  const url: Url = { scheme, opaque: "", user: undefined, host: "", path: rest, query, fragment };
  if (!rest.startsWith("/") && text !== "*") {
    if (scheme) return { ...url, opaque: rest, path: "" };
    if (isRequest || cut(rest, "/")[0].includes(":")) return undefined;
  }
  const hasAuthority = rest.startsWith("//") && (scheme !== "" || !(isRequest || rest.startsWith("///")));
  if (!hasAuthority) return BAD_ESCAPE.test(rest) ? undefined : url;

  const [authority] = cut(rest.slice(2), "/");
  const path = rest.slice(2 + authority.length);
  const at = authority.lastIndexOf("@");
  const user = at < 0 ? undefined : authority.slice(0, at);
  const host = readHost(authority.slice(at + 1));
  if (host === undefined || BAD_ESCAPE.test(path) || BAD_ESCAPE.test(user ?? "")) return undefined;
  return BAD_USER.test(user ?? "") ? undefined : { ...url, user, host, path };
}

function readHost(text: string): string | undefined {
  const open = text.lastIndexOf("[");
  if (open < 0) {
    const colon = text.lastIndexOf(":");
    return BAD_HOST.test(text) || (colon >= 0 && !PORT.test(text.slice(colon))) ? undefined : unescaped(text);
  }
  const close = text.lastIndexOf("]");
  const [address, zone] = cut(text.slice(open + 1, close), "%25");
  const isZoneValid = zone === undefined || (zone !== "" && !BAD_HOST.test(zone.replaceAll("%20", "")));
  const isValid = close > open && PORT.test(text.slice(close + 1)) && parseIp(address)?.length === 16 && isZoneValid;
  return isValid ? unescaped(text.slice(open)) : undefined;
}

function cut(text: string, separator: string): [before: string, after: string | undefined] {
  const at = text.indexOf(separator);
  return at < 0 ? [text, undefined] : [text.slice(0, at), text.slice(at + separator.length)];
}

function unescaped(text: string): string {
  return text.includes("%") ? new TextDecoder("utf-8", { ignoreBOM: true }).decode(unescapedBytes(text)) : text;
}

function unescapedBytes(text: string): Uint8Array {
  const encoder = new TextEncoder();
  const pieces = text.split(/%([\da-f]{2})/i);
  return Uint8Array.from(
    pieces.flatMap((piece, i) => (i % 2 ? [Number.parseInt(piece, 16)] : [...encoder.encode(piece)])),
  );
}
