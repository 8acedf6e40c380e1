import { describe } from "vitest";
import { writesOfKind } from "../support/manifest.ts";

const storage = (kind: string, fields) => writesOfKind(`storage.k8s.io/v1/${kind}`, fields);

describe("a StorageClass", () => {
  const own = storage("StorageClass", { provisioner: "disk.example.com" });
  const zones = (...values) => ({ matchLabelExpressions: [{ key: "zone", values }] });
  own.admits("the least one, with defaults", {}, { reclaimPolicy: "Delete", volumeBindingMode: "Immediate" });
  own.refuses("recycling", { reclaimPolicy: "Recycle" }, "reclaimPolicy NotSupported");
  own.refuses(
    "one topology in two orders",
    { allowedTopologies: [zones("a", "b"), zones("b", "a")] },
    "allowedTopologies[1].matchLabelExpressions Duplicate",
  );
  own
    .updating()
    .off("usesDeclarativeReasons")
    .refuses("other parameters", { "parameters.type": "ssd" }, "parameters Forbidden");
  own.updating().admits("expansion", { allowVolumeExpansion: true });
});

describe("a VolumeAttributesClass", () => {
  const own = storage("VolumeAttributesClass", { driverName: "disk.example.com", parameters: { iops: "1" } }).since(34);
  own.refuses("no parameters", { parameters: {} }, "parameters Required");
  own.updating().refuses("other parameters", { "parameters.iops": "2" }, "parameters Forbidden");
});

describe("a CSIDriver", () => {
  const spec = storage("CSIDriver", { spec: {} }).at("spec");
  spec.admits(
    "the least one, with defaults",
    {},
    {
      ".attachRequired": true,
      ".fsGroupPolicy": "ReadWriteOnceWithFSType",
      ".volumeLifecycleModes": ["Persistent"],
      "metadata.generation": undefined,
    },
  );
  spec.refuses(
    "a short-lived token",
    { ".tokenRequests": [{ audience: "a", expirationSeconds: 599 }] },
    ".tokenRequests[0].expirationSeconds Invalid",
  );
  spec
    .since(33)
    .off("MutableCSINodeAllocatableCount")
    .admits(
      "an update period, and drops it",
      { ".nodeAllocatableUpdatePeriodSeconds": 5 },
      { ".nodeAllocatableUpdatePeriodSeconds": undefined },
    );
  spec.updating().admits("a change, and starts to count", { ".storageCapacity": true }, { "metadata.generation": 1 });
  spec.updating().admits("any generateName on update", { "metadata.generateName": "a_b" });
  spec.updating().refuses("no longer attaching", { ".attachRequired": false }, ".attachedRequired Invalid");
});

describe("a CSINode", () => {
  const driver = storage("CSINode", { spec: { drivers: [{ name: "disk.example.com", nodeID: "a" }] } }).at(
    "spec.drivers[0]",
  );
  driver.refuses("a topology key twice", { ".topologyKeys": ["a", "a"] }, " Duplicate");
  driver
    .since(33)
    .updating()
    .off("MutableCSINodeAllocatableCount")
    .refuses("another count", { ".allocatable.count": 2 }, "spec.drivers Invalid");
  driver
    .until(32)
    .updating()
    .refuses("another count, at the path before 1.33", { ".allocatable.count": 2 }, "CSINodeDriver Invalid");
});

describe("a CSIStorageCapacity", () => {
  const own = storage("CSIStorageCapacity", { storageClassName: "fast" });
  own.refuses("less than nothing", { capacity: "-1" }, "capacity Invalid");
  own.updating().refuses("another class", { storageClassName: "slow" }, "storageClassName Invalid");
});
