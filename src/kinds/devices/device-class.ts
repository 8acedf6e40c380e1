import { dnsSubdomainFault } from "../../kube/names.ts";
import type { ObjectHeader } from "../../kube/objects.ts";
import { defineKind } from "../define-kind.ts";
import { checkConfig, checkList, type DeviceConfig } from "./parts.ts";
import { checkSelector, type DeviceSelector } from "./selector.ts";

interface DeviceClass extends ObjectHeader {
  spec: { selectors?: DeviceSelector[]; config?: DeviceConfig[]; extendedResourceName?: string };
}

export const deviceClass = defineKind<DeviceClass>({
  name: dnsSubdomainFault,
  checksNameOnUpdate: true,
  generation: ({ spec }) => spec,

  // Extended resources are behind a feature gate that is off up to 1.34.
  prepare({ spec }, { old, server }) {
    if (server.minor <= 34 && !old?.spec.extendedResourceName) delete spec.extendedResourceName;
  },

  check({ spec }, errors, { server }) {
    checkList("spec.selectors", spec.selectors, (selector) => checkSelector(selector, server.minor, errors), errors);
    checkList("spec.config", spec.config, checkConfig, errors);
  },
});
