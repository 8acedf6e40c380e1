import { dnsSubdomainFault } from "../../kube/names.ts";
import type { ObjectHeader } from "../../kube/objects.ts";
import { isExtendedResource } from "../checks/resources.ts";
import { defineKind } from "../define-kind.ts";
import { checkConfig, checkList } from "./parts.ts";
import { checkSelector } from "./selector.ts";
import type { DeviceConfig, DeviceSelector } from "./types.ts";

interface DeviceClass extends ObjectHeader {
  spec: { selectors?: DeviceSelector[]; config?: DeviceConfig[]; extendedResourceName?: string };
}

export const deviceClass = defineKind<DeviceClass>({
  name: dnsSubdomainFault,
  checksNameOnUpdate: { until: "sparesControllerAndClassNames" },
  generation: ({ spec }) => spec,

  prepare({ spec }, { old, server }) {
    if (!server.gates.DRAExtendedResource && old?.spec.extendedResourceName === undefined) {
      delete spec.extendedResourceName;
    }
  },

  check({ spec }, errors, { server }) {
    checkList("spec.selectors", spec.selectors, (selector) => checkSelector(selector, server.gates, errors), errors);
    checkList("spec.config", spec.config, checkConfig, errors);
    const name = spec.extendedResourceName;
    if (name !== undefined && !isExtendedResource(name)) {
      errors.invalid("spec.extendedResourceName", name, 'expected a name such as "example.com/gpu"');
    }
  },
});
