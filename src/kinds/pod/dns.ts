import type { HostAlias, PodDNSConfig, PodSpec } from "../../../schemas/types/core-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { dnsLabelFault, dnsSubdomainFault } from "../../kube/names.ts";
import { ipRule } from "../checks/addresses.ts";
import { byteLength, checkEnum, checkName } from "../checks/values.ts";
import type { PodScope } from "./scope.ts";

const POLICIES = ["ClusterFirstWithHostNet", "ClusterFirst", "Default", "None"];
const MAX_HOSTNAME = 64;
const RELAXED_PART = /^_?[a-z0-9](?:[-_a-z0-9]*[a-z0-9])?$/;

export function checkDns(errors: FieldErrors, scope: PodScope): void {
  const { hostname, subdomain, hostAliases, dnsPolicy, dnsConfig } = scope.spec;
  if (hostname) checkName("hostname", hostname, dnsLabelFault, errors);
  if (subdomain) checkName("subdomain", subdomain, dnsLabelFault, errors);
  errors.at("hostnameOverride", scope.spec.hostnameOverride, (name) => checkOverride(name, scope.spec, errors));
  errors.each("hostAliases", hostAliases, (alias) => checkHostAlias(alias, errors, scope));

  checkEnum("dnsPolicy", dnsPolicy, POLICIES, errors);
  if (dnsPolicy === "None" && !dnsConfig?.nameservers) {
    errors.required(dnsConfig ? "dnsConfig.nameservers" : "dnsConfig", "dnsPolicy: None needs at least one nameserver");
  } else if (dnsConfig) errors.at("dnsConfig", dnsConfig, () => checkDnsConfig(dnsConfig, errors, scope));
}

function checkOverride(name: string, { hostNetwork, setHostnameAsFQDN }: PodSpec, errors: FieldErrors): void {
  if (hostNetwork || setHostnameAsFQDN) errors.forbidden("", "it cannot go with hostNetwork or setHostnameAsFQDN");
  if (byteLength(name) > MAX_HOSTNAME) errors.tooLong("", MAX_HOSTNAME);
  checkName("", name, dnsSubdomainFault, errors);
}

function checkHostAlias({ ip, hostnames }: HostAlias, errors: FieldErrors, { server }: PodScope): void {
  checkName("ip", ip, ipRule(server.gates), errors);
  errors.each("hostnames", hostnames, (name) => checkName("", name, dnsSubdomainFault, errors));
}

function checkDnsConfig(config: PodDNSConfig, errors: FieldErrors, scope: PodScope): void {
  const { nameservers = [], searches = [], options } = config;
  if (nameservers.length > 3) errors.invalid("nameservers", undefined, "expected at most 3 nameservers");
  errors.each("nameservers", nameservers, (ip) => checkName("", ip, ipRule(scope.server.gates), errors));

  if (searches.length > 32 || byteLength(searches.join(" ")) > 2048) {
    errors.invalid("searches", undefined, "expected at most 32 domains, and 2048 characters with spaces between them");
  }
  errors.each("searches", searches, (search) => {
    const domain = search.endsWith(".") ? search.slice(0, -1) : search;
    const fault = dnsSubdomainFault(domain);
    if (!fault) return;
    const isRelaxedName =
      search === "." || (domain.length <= 253 && domain.split(".").every((part) => RELAXED_PART.test(part)));
    const isStrict = !scope.server.gates.RelaxedDNSSearchValidation;
    if (!isRelaxedName || (isStrict && scope.enforces("strict-dns-searches"))) errors.invalid("", search, fault);
  });

  errors.each("options", options, ({ name }) => {
    if (!name) errors.required("", "an option needs a name");
  });
}
