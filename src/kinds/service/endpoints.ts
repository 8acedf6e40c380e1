import type { EndpointAddress, EndpointSubset, Endpoints } from "../../../schemas/types/core-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { dnsLabelFault, dnsSubdomainFault } from "../../kube/names.ts";
import type { ObjectHeader } from "../../kube/objects.ts";
import { checkRoutableIp } from "../checks/addresses.ts";
import { checkName, checkPort } from "../checks/values.ts";
import { defineKind } from "../define-kind.ts";
import { checkNamedPort } from "./ports.ts";

export const endpoints = defineKind<Endpoints & ObjectHeader>({
  name: dnsSubdomainFault,
  checksNameOnUpdate: true,

  defaults({ subsets = [] }) {
    for (const { ports = [] } of subsets) for (const port of ports) port.protocol ||= "TCP";
  },

  check({ subsets }, errors) {
    errors.each("subsets", subsets, checkSubset);
  },
});

function checkSubset({ addresses, notReadyAddresses, ports = [] }: EndpointSubset, errors: FieldErrors): void {
  if (!addresses && !notReadyAddresses) errors.required("", "set addresses or notReadyAddresses");
  errors.each("addresses", addresses, checkAddress);
  errors.each("notReadyAddresses", notReadyAddresses, checkAddress);
  errors.each("ports", ports, (port) => {
    checkNamedPort(port, ports.length > 1, errors);
    checkPort("port", port.port, errors);
  });
}

function checkAddress({ ip, hostname, nodeName }: EndpointAddress, errors: FieldErrors): void {
  checkRoutableIp("ip", ip, errors);
  if (hostname) checkName("hostname", hostname, dnsLabelFault, errors);
  if (nodeName !== undefined) checkName("nodeName", nodeName, dnsSubdomainFault, errors);
}
