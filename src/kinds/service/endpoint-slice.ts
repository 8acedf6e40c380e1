import type { Endpoint, EndpointSlice } from "../../../schemas/types/discovery-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { equal } from "../../kube/json.ts";
import { dnsLabelFault, dnsSubdomainFault, labelValueFault, type NameRule } from "../../kube/names.ts";
import type { ObjectHeader } from "../../kube/objects.ts";
import { formatIp, parseLegacyIp } from "../../kube/values/ip.ts";
import type { Gates } from "../../release/gates.ts";
import { checkRoutableIp, familyOf, ipRule } from "../checks/addresses.ts";
import { checkImmutable } from "../checks/changes.ts";
import { dropDisabled, type GatedFields } from "../checks/disabled.ts";
import { domainNameFault } from "../checks/domains.ts";
import { checkDistinct } from "../checks/repeats.ts";
import { checkName, checkRequiredEnum, checkRequiredName } from "../checks/values.ts";
import { defineKind } from "../define-kind.ts";
import { countChange } from "../generation.ts";
import { checkNamedPort } from "./ports.ts";
import { warnOfSlice } from "./warnings.ts";

const MAX_ENDPOINTS = 1000;
const MAX_ADDRESSES = 100;
const MAX_HINTS = 8;

const GATED_FIELDS: readonly GatedFields<Endpoint[]>[] = [
  { gate: "TopologyAwareHints", fields: ["hints"], holders: (endpoints) => endpoints },
  {
    gate: "PreferSameTrafficDistribution",
    fields: ["forNodes"],
    holders: (endpoints) => endpoints.map(({ hints }) => hints),
  },
];

export const endpointSlice = defineKind<EndpointSlice & ObjectHeader>({
  name: dnsSubdomainFault,
  checksNameOnUpdate: true,
  generation: ({ metadata, addressType, endpoints, ports }) => [metadata.labels, addressType, endpoints, ports],
  warnings: warnOfSlice,

  defaults({ ports }) {
    for (const port of ports ?? []) {
      port.name ??= "";
      port.protocol ??= "TCP";
    }
  },

  prepare(object, { old, server }) {
    countChange(object, old, "endpoints");
    dropDisabled(GATED_FIELDS, object.endpoints ?? [], old?.endpoints ?? undefined, server.gates);
    for (const endpoint of object.endpoints ?? []) delete endpoint.deprecatedTopology;
  },

  check({ addressType, endpoints, ports }, errors, { old, server }) {
    checkRequiredEnum("addressType", addressType, ["FQDN", "IPv4", "IPv6"], errors);
    if (endpoints?.length > MAX_ENDPOINTS) errors.tooMany("endpoints", endpoints.length, MAX_ENDPOINTS);
    else if (!server.gates.keepsUnchangedAddresses || !equal(endpoints, old?.endpoints)) {
      errors.each("endpoints", endpoints, (endpoint) => checkEndpoint(endpoint, addressType, server.gates, errors));
    }
    errors.each("ports", ports, (port) => checkNamedPort(port, false, errors));
    checkDistinct("ports", ports, "name", ({ name }) => name, errors);
  },

  checkUpdate({ addressType }, old, errors) {
    checkImmutable("addressType", addressType, old.addressType, errors);
  },
});

function checkEndpoint(
  { addresses, nodeName, hostname, hints }: Endpoint,
  type: string,
  gates: Gates,
  errors: FieldErrors,
): void {
  if (!addresses?.length) errors.required("addresses", "expected at least one address");
  else if (addresses.length > MAX_ADDRESSES) errors.tooMany("addresses", addresses.length, MAX_ADDRESSES);
  for (const [index, address] of (addresses ?? []).entries()) {
    const step = `addresses[${index}]`;
    if (type === "FQDN") checkRequiredName(step, address, domainNameFault, errors);
    if (type !== "IPv4" && type !== "IPv6") continue;
    checkRoutableIp(step, address, ipRule(gates), errors);
    const ip = parseLegacyIp(address);
    if (!ip) continue;
    if (gates.wantsCanonicalEndpointAddresses && type === "IPv6" && formatIp(ip) !== address) {
      errors.invalid(step, address, `expected the canonical form, "${formatIp(ip)}"`);
    } else if (familyOf(address) !== type) {
      errors.invalid(
        gates.wantsCanonicalEndpointAddresses ? "addresses" : step,
        address,
        `expected an ${type} address`,
      );
    }
  }
  if (nodeName !== undefined) checkName("nodeName", nodeName, dnsSubdomainFault, errors);
  if (hostname !== undefined) checkName("hostname", hostname, dnsLabelFault, errors);
  errors.at("hints", hints, ({ forZones, forNodes }) => {
    checkHints("forZones", forZones, labelValueFault, errors);
    checkHints("forNodes", forNodes, dnsSubdomainFault, errors);
  });
}

function checkHints(field: string, hints: { name: string }[] | undefined, rule: NameRule, errors: FieldErrors): void {
  if (hints && hints.length > MAX_HINTS) errors.tooMany(field, hints.length, MAX_HINTS);
  errors.each(field, hints, ({ name }) => checkName("name", name, rule, errors));
  checkDistinct(field, hints, "name", ({ name }) => name, errors);
}
