import type { EndpointAddress, EndpointSubset, Endpoints } from "../../../schemas/types/core-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { equal } from "../../kube/json.ts";
import { dnsLabelFault, dnsSubdomainFault, type NameRule } from "../../kube/names.ts";
import type { ObjectHeader } from "../../kube/objects.ts";
import { checkRoutableIp, ipRule } from "../checks/addresses.ts";
import { checkName, checkPort } from "../checks/values.ts";
import { defineKind } from "../define-kind.ts";
import { checkNamedPort } from "./ports.ts";
import { warnOfEndpoints } from "./warnings.ts";

export const endpoints = defineKind<Endpoints & ObjectHeader>({
  name: dnsSubdomainFault,
  checksNameOnUpdate: true,
  warnings: warnOfEndpoints,

  defaults({ subsets = [] }) {
    for (const { ports = [] } of subsets) for (const port of ports) port.protocol ||= "TCP";
  },

  check({ subsets }, errors, { old, server: { gates } }) {
    if (gates.keepsUnchangedAddresses && equal(subsets, old?.subsets)) return;
    errors.each("subsets", subsets, (subset) => checkSubset(subset, ipRule(gates), errors));
  },
});

function checkSubset(
  { addresses, notReadyAddresses, ports = [] }: EndpointSubset,
  rule: NameRule,
  errors: FieldErrors,
): void {
  if (!addresses && !notReadyAddresses) errors.required("", "set addresses or notReadyAddresses");
  errors.each("addresses", addresses, (address) => checkAddress(address, rule, errors));
  errors.each("notReadyAddresses", notReadyAddresses, (address) => checkAddress(address, rule, errors));
  errors.each("ports", ports, (port) => {
    checkNamedPort(port, ports.length > 1, errors);
    checkPort("port", port.port, errors);
  });
}

function checkAddress({ ip, hostname, nodeName }: EndpointAddress, rule: NameRule, errors: FieldErrors): void {
  checkRoutableIp("ip", ip, rule, errors);
  if (hostname) checkName("hostname", hostname, dnsLabelFault, errors);
  if (nodeName !== undefined) checkName("nodeName", nodeName, dnsSubdomainFault, errors);
}
