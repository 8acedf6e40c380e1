import type { NodeSelector } from "../../../schemas/types/core-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { dnsLabelFault, dnsSubdomainFault } from "../../kube/names.ts";
import type { ObjectHeader } from "../../kube/objects.ts";
import { checkImmutable } from "../checks/changes.ts";
import { checkNodeSelector, checkNodeSelectorValues } from "../checks/node-selector.ts";
import { checkDistinct } from "../checks/repeats.ts";
import { byteLength, checkName, checkNonNegative, checkRequiredName } from "../checks/values.ts";
import { defineKind } from "../define-kind.ts";
import { countChange } from "../generation.ts";
import { checkDriverName } from "../storage/driver-name.ts";
import { checkAttributeName, checkList } from "./parts.ts";

interface Device {
  name: string;
  attributes?: Record<string, { string?: string; version?: string }>;
  capacity?: Record<string, { requestPolicy?: unknown }>;
}

interface Spec {
  driver: string;
  pool: { name: string; generation: number; resourceSliceCount: number };
  nodeName?: string;
  nodeSelector?: NodeSelector;
  allNodes?: boolean;
  perDeviceNodeSelection?: boolean;
  sharedCounters?: unknown;
  devices?: Device[];
}

const MAX_DEVICES = 128;
const MAX_ATTRIBUTES = 32;
const MAX_ATTRIBUTE_BYTES = 64;
const VERSION = /^(?:(?:0|[1-9]\d*)\.){2}(?:0|[1-9]\d*)(?:-[-\dA-Za-z.]+)?(?:\+[-\dA-Za-z.]+)?$/;
/** Behind feature gates that are off up to 1.34. */
const GATED_DEVICE_FIELDS = [
  ...["consumesCounters", "nodeName", "nodeSelector", "allNodes", "taints", "allowMultipleAllocations"],
  ...["bindsToNode", "bindingConditions", "bindingFailureConditions"],
];

export const resourceSlice = defineKind<ObjectHeader & { spec: Spec }>({
  name: dnsSubdomainFault,
  generation: ({ spec }) => spec,

  prepare(object, { old, server }) {
    const { spec } = object;
    countChange(object, old, "spec");
    if (server.gates.DRAPartitionableDevices) return;
    delete spec.perDeviceNodeSelection;
    delete spec.sharedCounters;
    for (const device of spec.devices ?? []) {
      for (const field of GATED_DEVICE_FIELDS) Reflect.deleteProperty(device, field);
      for (const capacity of Object.values(device.capacity ?? {})) delete capacity.requestPolicy;
    }
  },

  check({ spec }, errors) {
    const { driver, pool, devices } = spec;
    checkDriverName("spec.driver", driver, errors);
    checkRequiredName(
      "spec.pool.name",
      pool.name,
      (name) => name.split("/").map(dnsSubdomainFault).find(Boolean),
      errors,
    );
    checkNonNegative("spec.pool.generation", pool.generation, errors);
    if (pool.resourceSliceCount < 1) {
      errors.invalid("spec.pool.resourceSliceCount", pool.resourceSliceCount, "expected 1 or more");
    }
    errors.at("spec", spec, checkNodes);
    checkList("spec.devices", devices, checkDevice, errors, MAX_DEVICES);
    checkDistinct("spec.devices", devices, "name", ({ name }) => name, errors);
  },

  checkUpdate({ spec }, old, errors) {
    checkImmutable("spec.driver", spec.driver, old.spec.driver, errors);
    checkImmutable("spec.nodeName", spec.nodeName, old.spec.nodeName, errors);
    checkImmutable("spec.pool.name", spec.pool.name, old.spec.pool.name, errors);
  },
});

function checkNodes({ nodeName, nodeSelector, allNodes, perDeviceNodeSelection }: Spec, errors: FieldErrors): void {
  if (nodeName !== undefined) checkName("nodeName", nodeName, dnsSubdomainFault, errors);
  if (allNodes === false) errors.invalid("allNodes", false, "set it to true, or leave it out");
  errors.at("nodeSelector", nodeSelector, (selector) => {
    checkNodeSelector(selector, errors);
    checkNodeSelectorValues(selector, errors);
    if (selector.nodeSelectorTerms?.length !== 1) {
      errors.invalid("nodeSelectorTerms", undefined, "expected exactly one term");
    }
  });
  const ways = [nodeName, nodeSelector, allNodes, perDeviceNodeSelection].filter(Boolean).length;
  const remedy = "set exactly one of nodeName, nodeSelector and allNodes";
  if (ways === 0) errors.required("", remedy);
  if (ways > 1) errors.invalid("", undefined, remedy);
}

function checkDevice({ name, attributes = {}, capacity = {} }: Device, errors: FieldErrors): void {
  checkName("name", name, dnsLabelFault, errors);
  const count = Object.keys(attributes).length + Object.keys(capacity).length;
  if (count > MAX_ATTRIBUTES) errors.invalid("", count, `expected at most ${MAX_ATTRIBUTES} attributes and capacities`);
  for (const key in capacity) checkAttributeName(`capacity[${key}]`, key, errors);
  for (const [key, value] of Object.entries(attributes)) {
    const step = `attributes[${key}]`;
    checkAttributeName(step, key, errors);
    const types = Object.keys(value).length;
    if (types === 0) errors.required(step, "set one of int, bool, string and version");
    if (types > 1) errors.invalid(step, undefined, "set only one of int, bool, string and version");
    for (const field of ["string", "version"] as const) {
      if (byteLength(value[field] ?? "") > MAX_ATTRIBUTE_BYTES) errors.tooLong(`${step}.${field}`, MAX_ATTRIBUTE_BYTES);
    }
    if (value.version !== undefined && !VERSION.test(value.version)) {
      errors.invalid(`${step}.version`, value.version, 'expected a semantic version such as "1.2.0"');
    }
  }
}
