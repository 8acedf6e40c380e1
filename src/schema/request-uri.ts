import { parseIp } from "../kube/ip.ts";

const SCHEME = /^[a-z][a-z\d+.-]*:/i;
const CONTROL = /[^ -~\x80-\uffff]/;
const BAD_ESCAPE = /%(?![\da-f]{2})/i;
const USER = /^[\w.:~!$&'()*+,;=%@-]*$/;
// In a host, only "%" itself and bytes beyond ASCII may be escaped.
const BAD_HOST = /[^\w.~!$&'()*+,;=:[\]<>"%\x80-\uffff-]|%(?!25|[89a-f][\da-f])/i;
const BRACKETED = /^\[([^%\]]*)(%25[^\]]+)?\](?::\d*)?$/;

/** What may stand in an HTTP request line, as Go reads it: an absolute URI or an absolute path. */
export function isRequestUri(text: string): boolean {
  if (text === "*") return true;
  if (CONTROL.test(text)) return false;
  const scheme = SCHEME.exec(text)?.[0] ?? "";
  const [rest = ""] = text.slice(scheme.length).split("?", 1);
  if (!rest.startsWith("/")) return scheme !== "";
  if (BAD_ESCAPE.test(rest)) return false;
  if (scheme === "" || !rest.startsWith("//")) return true;
  const [authority = ""] = rest.slice(2).split("/", 1);
  const at = authority.lastIndexOf("@");
  return USER.test(authority.slice(0, at + 1)) && isHost(authority.slice(at + 1));
}

function isHost(host: string): boolean {
  if (!host.includes("[")) return !BAD_HOST.test(host) && (!host.includes(":") || /:\d*$/.test(host));
  const [, address = ""] = BRACKETED.exec(host) ?? [];
  return address.includes(":") && parseIp(address) !== undefined;
}
