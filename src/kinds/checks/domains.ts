import { dnsLabelFault, dnsSubdomainFault, qualifiedNameFault } from "../../kube/names.ts";

const URL_PATH = /^[-\w/.~%!$&'()*+,;=:]+$/;

/** A name that DNS could resolve: at least two labels, and perhaps a final dot. */
export function domainNameFault(name: string): string | undefined {
  const bare = name.endsWith(".") ? name.slice(0, -1) : name;
  const labels = bare.split(".");
  if (labels.length < 2) return 'expected a domain name with a dot in it, such as "example.com"';
  return dnsSubdomainFault(bare) ?? labels.map(dnsLabelFault).find(Boolean);
}

/** The name of a controller: `example.com/ingress`. */
export function domainPathFault(name: string): string | undefined {
  const slash = name.indexOf("/");
  if (slash > 0 && URL_PATH.test(name.slice(slash + 1))) return dnsSubdomainFault(name.slice(0, slash));
  return 'expected a domain and a path, such as "example.com/controller"';
}

/** A label's key that has its domain: `example.com/name`. */
export function domainKeyFault(key: string): string | undefined {
  return key.includes("/") ? qualifiedNameFault(key) : 'expected a domain and a name, such as "example.com/name"';
}
