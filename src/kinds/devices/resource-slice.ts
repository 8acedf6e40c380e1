import type { FieldErrors } from "../../kube/field-errors.ts";
import { dnsSubdomainFault } from "../../kube/names.ts";
import type { ObjectHeader } from "../../kube/objects.ts";
import { checkImmutable } from "../checks/changes.ts";
import { dropDisabled, type GatedFields } from "../checks/disabled.ts";
import { checkDistinct } from "../checks/repeats.ts";
import { checkNonNegative } from "../checks/values.ts";
import { defineKind } from "../define-kind.ts";
import { countChange } from "../generation.ts";
import { checkDriverName } from "../storage/driver-name.ts";
import { checkCounters } from "./counters.ts";
import { checkDevice, LIST_ATTRIBUTES } from "./device.ts";
import { checkList, checkPoolName } from "./parts.ts";
import { checkReach } from "./reach.ts";
import { defaultTaint } from "./taints.ts";
import type { Device, SliceSpec } from "./types.ts";

const MAX_DEVICES = 128;
const MAX_ELABORATE_DEVICES = 64;

const devicesOf = ({ devices }: SliceSpec): Device[] => devices ?? [];

const GATED_FIELDS: readonly GatedFields<SliceSpec>[] = [
  { gate: "DRAPartitionableDevices", fields: ["perDeviceNodeSelection", "sharedCounters"] },
  {
    gate: "DRAPartitionableDevices",
    fields: ["consumesCounters", "nodeName", "nodeSelector", "allNodes"],
    holders: devicesOf,
  },
  { gate: "DRAPartitionableDevicesType", fields: ["partitionTypeAttribute"] },
  { gate: "DRAOptionalNodeOperations", fields: ["skipNodeOperations"] },
  { gate: "DRADeviceTaints", fields: ["taints"], holders: devicesOf },
  {
    gate: "DRADeviceBindingConditions",
    fields: ["bindsToNode", "bindingConditions", "bindingFailureConditions"],
    holders: devicesOf,
  },
  {
    gate: "DRANodeAllocatableResources",
    fields: ["nodeAllocatableResourceMappings", "nodeAllocatableResources"],
    holders: devicesOf,
  },
  {
    gate: "DRAConsumableCapacity",
    fields: ["allowMultipleAllocations", "requestPolicy"],
    holders: (spec) => devicesOf(spec).flatMap((device) => [device, ...Object.values(device.capacity ?? {})]),
  },
  {
    gate: "DRAListTypeAttributes",
    fields: LIST_ATTRIBUTES,
    holders: (spec) => devicesOf(spec).flatMap(({ attributes = {} }) => Object.values(attributes)),
  },
];

export const resourceSlice = defineKind<ObjectHeader & { spec: SliceSpec }>({
  name: dnsSubdomainFault,
  generation: ({ spec }) => spec,

  defaults({ spec }, server) {
    for (const { taints = [] } of devicesOf(spec)) for (const taint of taints) defaultTaint(taint, server);
  },

  prepare(object, { old, server }) {
    countChange(object, old, "spec");
    dropDisabled(GATED_FIELDS, object.spec, old?.spec, server.gates);
  },

  check(slice, errors, { server: { gates } }) {
    errors.at("spec", slice.spec, (spec) => {
      const { devices } = spec;
      checkDriverName("driver", spec.driver, errors);
      errors.at("pool", spec.pool, checkPool);
      checkSliceReach(spec, errors);
      checkCounters(spec, gates, errors);
      const most = gates.splitsCountersFromDevices && devices?.some(isElaborate) ? MAX_ELABORATE_DEVICES : MAX_DEVICES;
      checkList("devices", devices, (device) => checkDevice(device, spec, gates, errors), errors, most);
      checkDistinct("devices", devices, "name", ({ name }) => name, errors);
    });
  },

  checkUpdate({ spec }, old, errors) {
    checkImmutable("spec.driver", spec.driver, old.spec.driver, errors);
    checkImmutable("spec.nodeName", spec.nodeName, old.spec.nodeName, errors);
    checkImmutable("spec.pool.name", spec.pool.name, old.spec.pool.name, errors);
  },

  warnings({ spec: { driver } }, advice, { server }) {
    if (server.gates.warnsOfDriverCase && /[A-Z]/.test(driver)) advice.warn("spec.driver", "write it in lower case");
  },
});

function checkPool({ name, generation, resourceSliceCount }: SliceSpec["pool"], errors: FieldErrors): void {
  checkPoolName("name", name, errors);
  checkNonNegative("generation", generation, errors);
  if (resourceSliceCount < 1) errors.invalid("resourceSliceCount", resourceSliceCount, "expected 1 or more");
}

function checkSliceReach(spec: SliceSpec, errors: FieldErrors): void {
  const { nodeSelector, perDeviceNodeSelection } = spec;
  checkReach(spec, perDeviceNodeSelection, errors);
  if (perDeviceNodeSelection === false) {
    errors.invalid("perDeviceNodeSelection", false, "set it to true, or leave it out");
  }
  if (nodeSelector && nodeSelector.nodeSelectorTerms?.length !== 1) {
    errors.invalid("nodeSelector.nodeSelectorTerms", undefined, "expected exactly one term");
  }
}

function isElaborate({ taints, consumesCounters, attributes = {} }: Device): boolean {
  return Boolean(taints ?? consumesCounters) || Object.values(attributes).flatMap(Object.values).some(Array.isArray);
}
