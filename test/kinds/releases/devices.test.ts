import { describe } from "vitest";
import { writesOfKind } from "../support/manifest.ts";

const resource = (kind: string, spec) => writesOfKind(`resource.k8s.io/v1/${kind}`, { spec }).since(34).at("spec");
const pool = { name: "node-1", generation: 1, resourceSliceCount: 1 };
const slice = resource("ResourceSlice", {
  driver: "example.com",
  pool,
  nodeName: "node-1",
  devices: [{ name: "gpu" }],
});
const device = slice.at(".devices[0]");

describe("a device's taints", () => {
  const taint = device.with({ ".taints": [{ key: "a", effect: "NoSchedule", timeAdded: "2030-01-01T00:00:00Z" }] });
  taint.off("DRADeviceTaints").admits("one, and drops it", {}, { ".taints": undefined });
  const tainted = taint.on("DRADeviceTaints").at(".taints[0]");
  tainted.admits("one, and keeps it", {}, { ".key": "a" });
  tainted.refuses("an effect of nodes", { ".effect": "PreferNoSchedule" }, ".effect NotSupported");
  tainted.until(34).refuses("the effect None", { ".effect": "None" }, ".effect NotSupported");
  tainted.since(35).admits("the effect None", { ".effect": "None" });

  const rule = resource("DeviceTaintRule", { taint: { key: "a", effect: "NoExecute" } }).since(37);
  rule.admits("a rule", {}, { "metadata.generation": 1 });
  rule.refuses("a rule without an effect", { ".taint.effect": "" }, ".taint.effect Required");
  rule.refuses("a rule for a bad pool", { ".deviceSelector.pool": "A" }, ".deviceSelector.pool Invalid");
});

describe("partitions", () => {
  const counters = { memory: { value: "1Gi" } };
  const shared = { "spec.sharedCounters": [{ name: "card", counters }] };
  const part = device.on("DRAPartitionableDevices").with({ ".consumesCounters": [{ counterSet: "card", counters }] });
  part.until(34).admits("counters beside their devices", shared);
  part.until(34).refuses("a counter set of another slice", {}, ".consumesCounters[0].counterSet Invalid");
  part.since(35).admits("a counter set of another slice", {});
  part.since(35).refuses("counters beside their devices", shared, "spec Invalid");
  part
    .since(35)
    .refuses(
      "a use without counters",
      { ".consumesCounters[0].counters": {} },
      ".consumesCounters[0].counters Required",
    );

  const placed = device.on("DRAPartitionableDevices");
  const perDevice = { "spec.nodeName": undefined, "spec.perDeviceNodeSelection": true };
  placed.admits("a node for each device", { ...perDevice, ".nodeName": "node-2" });
  placed.refuses("a device without its node", perDevice, " Required");
  placed.refuses("a node for both slice and device", { ".nodeName": "node-2" }, " Invalid");
});

describe("a shared capacity", () => {
  const policy = device
    .on("DRAConsumableCapacity")
    .with({ ".allowMultipleAllocations": true, ".capacity.memory": { value: "10", requestPolicy: { default: "2" } } })
    .at(".capacity[memory].requestPolicy");
  policy.admits("a list with the default", { ".validValues": ["1", "2"] });
  policy.admits("a range in steps", { ".validRange": { min: "2", max: "8", step: "3" } });
  policy.refuses("a device for one claim", { "spec.devices[0].allowMultipleAllocations": false }, " Forbidden");
  policy.refuses("both list and range", { ".validValues": ["2"], ".validRange.min": "1" }, " Forbidden");
  policy.refuses("a list without the default", { ".validValues": ["1"] }, ".validValues Invalid");
  policy.refuses("a list out of order", { ".validValues": ["2", "1"] }, ".validValues[1] Invalid");
  policy.refuses("a range past the capacity", { ".validRange": { min: "1", max: "11" } }, ".validRange.max Invalid");
  policy.refuses("a default between steps", { ".validRange": { min: "1", step: "3" } }, ".validRange.step Invalid");
  policy.refuses("a range without a default", { "": { validRange: { min: "1" } } }, ".default Required");
  policy
    .until(36)
    .refuses("two fractions of one unit", { ".validValues": ["250m", "500m", "2"] }, ".validValues[1] Duplicate");
  policy.since(37).admits("two fractions of one unit", { ".validValues": ["250m", "500m", "2"] });
});

describe("binding conditions", () => {
  const bound = device.on("DRADeviceBindingConditions").with({ ".bindingConditions": ["Ready"] });
  bound.admits("both lists", { ".bindingFailureConditions": ["Failed"] });
  bound.refuses("one list", {}, ".bindingFailureConditions Invalid");
  bound.refuses(
    "a condition in both",
    { ".bindingFailureConditions": ["Ready"] },
    ".bindingFailureConditions[0] Invalid",
  );
});

describe("a DeviceClass", () => {
  const own = resource("DeviceClass", {});
  const shares = { ".selectors[0].cel.expression": "device.allowMultipleAllocations" };
  own.on("DRAExtendedResource").admits("an extended resource", { ".extendedResourceName": "example.com/gpu" });
  own
    .on("DRAExtendedResource")
    .refuses("a native resource", { ".extendedResourceName": "cpu" }, ".extendedResourceName Invalid");
  own.on("DRAConsumableCapacity").admits("a selector of shared devices", shares);
  own
    .off("DRAConsumableCapacity")
    .refuses("a selector of shared devices", shares, ".selectors[0].cel.expression Invalid");
});
