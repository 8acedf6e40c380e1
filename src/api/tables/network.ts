import type { Endpoints, Service } from "../../../schemas/types/core-v1.ts";
import type { EndpointSlice } from "../../../schemas/types/discovery-v1.ts";
import type * as networking from "../../../schemas/types/networking-v1.ts";
import { AGE, type Columns, columns, firstOf, labelsText, NONE, selectorText, text, UNSET, wide } from "./column.ts";

export const NETWORK_COLUMNS: Columns = {
  services: columns<Service>(
    text("Type", ({ spec }) => spec?.type),
    text("Cluster-IP", ({ spec }) => spec?.clusterIP ?? NONE),
    text("External-IP", externalAddresses),
    text(
      "Port(s)",
      ({ spec }) =>
        spec?.ports
          ?.map(({ port, nodePort, protocol }) => `${port}${nodePort ? `:${nodePort}` : ""}/${protocol}`)
          .join(",") ?? NONE,
    ),
    AGE,
    wide("Selector", ({ spec }) => labelsText(spec?.selector)),
  ),
  endpoints: columns<Endpoints>(
    text("Endpoints", ({ subsets }) => (subsets ? firstOf(subsets.flatMap(endpointsOf)) : NONE)),
    AGE,
  ),
  endpointslices: columns<EndpointSlice>(
    text("AddressType", ({ addressType }) => addressType),
    text("Ports", ({ ports }) => firstOf((ports ?? []).map(({ port, name }) => String(port ?? name ?? "*"))) || UNSET),
    text("Endpoints", ({ endpoints }) => firstOf((endpoints ?? []).flatMap(({ addresses }) => addresses)) || UNSET),
    AGE,
  ),
  ingresses: columns<networking.Ingress>(
    text("Class", ({ spec }) => spec?.ingressClassName ?? NONE),
    text("Hosts", hostsOf),
    text("Address", ({ status }) => balancersOf(status).join(",")),
    text("Ports", ({ spec }) => (spec?.tls ? "80, 443" : "80")),
    AGE,
  ),
  ingressclasses: columns<networking.IngressClass>(
    text("Controller", ({ spec }) => spec?.controller),
    text("Parameters", ({ spec: { parameters } = {} }) =>
      parameters ? `${dotted(parameters.kind, parameters.apiGroup)}/${parameters.name}` : NONE,
    ),
    AGE,
  ),
  networkpolicies: columns<networking.NetworkPolicy>(
    text("Pod-Selector", ({ spec }) => selectorText(spec?.podSelector)),
    AGE,
  ),
  ipaddresses: columns<networking.IPAddress>(
    text("ParentRef", ({ spec }) => {
      const parent = spec?.parentRef;
      return parent
        ? [dotted(parent.resource, parent.group).toLowerCase(), parent.namespace, parent.name].filter(Boolean).join("/")
        : NONE;
    }),
    AGE,
  ),
  servicecidrs: columns<networking.ServiceCIDR>(
    text("CIDRs", ({ spec }) => spec?.cidrs?.join(",")),
    AGE,
  ),
};

function externalAddresses({ spec, status }: Service): string | undefined {
  if (spec?.type === "ExternalName") return spec.externalName;
  const isBalanced = spec?.type === "LoadBalancer";
  return (
    [...(isBalanced ? balancersOf(status) : []), ...(spec?.externalIPs ?? [])].join(",") ||
    (isBalanced ? "<pending>" : NONE)
  );
}

function balancersOf(status: Service["status"] | networking.Ingress["status"]): string[] {
  const addresses = (status?.loadBalancer?.ingress ?? []).flatMap(({ ip, hostname }) => ip ?? hostname ?? []);
  return [...new Set(addresses)].sort();
}

function endpointsOf({ addresses = [], ports }: NonNullable<Endpoints["subsets"]>[number]): string[] {
  const ips = addresses.map(({ ip }) => ip);
  return ports?.flatMap(({ port }) => ips.map((ip) => (ip.includes(":") ? `[${ip}]:${port}` : `${ip}:${port}`))) ?? ips;
}

/** Rules without a host count among the `more`, as they do on the server. */
function hostsOf({ spec: { rules = [] } = {} }: networking.Ingress): string {
  const shown = rules.filter(({ host }) => host).slice(0, 3);
  const hasMore = shown.length === 3 && shown[2] !== rules.at(-1);
  return `${shown.map(({ host }) => host).join(",") || "*"}${hasMore ? ` + ${rules.length - 3} more...` : ""}`;
}

function dotted(name: string, group: string | undefined): string {
  return group ? `${name}.${group}` : name;
}
