import { describe } from "vitest";
import { writesOfKind } from "../support/manifest.ts";

const fields = { spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "2Gi" } } } };
const spec = writesOfKind("v1/PersistentVolumeClaim", fields).at("spec");
const SIZE = ".resources.requests.storage";

describe("a new claim", () => {
  const clone = { apiGroup: null, kind: "PersistentVolumeClaim", name: "old" };
  spec.admits("the least one, with defaults", {}, { ".volumeMode": "Filesystem", status: { phase: "Pending" } });
  spec.refuses("an empty spec", { "": {} }, ".accessModes Required", ".resources[storage] Required");
  spec.refuses("no room", { [SIZE]: "0" }, ".resources[storage] Invalid");
  spec.refuses(
    "ReadWriteOncePod with another mode",
    { ".accessModes[1]": "ReadWriteOncePod" },
    ".accessModes Forbidden",
  );
  spec.admits("a source, and mirrors it", { ".dataSource": clone }, { ".dataSourceRef": clone });
  spec.admits(
    "an unknown source, and drops it",
    { ".dataSource": { kind: "Tape", name: "a" } },
    { ".dataSource": undefined },
  );
  spec.refuses("two sources", { ".dataSource": clone, ".dataSourceRef": { ...clone, name: "other" } }, " Invalid");
  spec
    .since(34)
    .admits("an attributes class", { ".volumeAttributesClassName": "gold" }, { ".volumeAttributesClassName": "gold" });
  spec
    .until(33)
    .admits(
      "an attributes class before 1.34, and drops it",
      { ".volumeAttributesClassName": "gold" },
      { ".volumeAttributesClassName": undefined },
    );
});

describe("an update of a claim", () => {
  const pending = spec.updating();
  const bound = spec.updating({ status: { phase: "Bound", capacity: { storage: "1Gi" } } });
  pending.admits("a first class and volume", { ".storageClassName": "fast", ".volumeName": "disk" });
  pending.admits("the same size, spelt otherwise", { [SIZE]: "2147483648" });
  pending.refuses("growing while pending", { [SIZE]: "3Gi" }, " Forbidden");
  pending.refuses("another volume mode", { ".volumeMode": "Block" }, " Forbidden", "volumeMode Invalid");
  spec
    .with({ ".storageClassName": "fast" })
    .updating()
    .refuses("another class", { ".storageClassName": "slow" }, " Forbidden");
  bound.refuses("shrinking to the volume's size", { [SIZE]: "1Gi" }, `${SIZE} Forbidden`);
  bound.since(32).admits("taking back part of an expansion", { [SIZE]: "1500Mi" });
  bound.until(31).refuses("any shrinking before 1.32", { [SIZE]: "1500Mi" }, `${SIZE} Forbidden`);
});
