import { describe } from "vitest";
import { statefulSet } from "../support/workloads.ts";
import { writesOf } from "../support/writes.ts";

const claim = {
  metadata: { name: "data" },
  spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } },
};
const spec = writesOf(statefulSet).at("spec");
const withClaim = spec.with({ ".volumeClaimTemplates": [claim] });

describe("a new StatefulSet", () => {
  spec.off("MaxUnavailableStatefulSet").admits(
    "the least one, with defaults",
    {},
    {
      ".podManagementPolicy": "OrderedReady",
      ".updateStrategy": { type: "RollingUpdate", rollingUpdate: { partition: 0 } },
      ".persistentVolumeClaimRetentionPolicy": { whenDeleted: "Retain", whenScaled: "Retain" },
    },
  );
  spec.admits(
    "a named strategy, and adds no partition",
    { ".updateStrategy.type": "RollingUpdate" },
    { ".updateStrategy.rollingUpdate": undefined },
  );
  spec
    .off("MaxUnavailableStatefulSet")
    .admits(
      "maxUnavailable, and drops it",
      { ".updateStrategy.rollingUpdate.maxUnavailable": 0 },
      { ".updateStrategy.rollingUpdate": { partition: 0 } },
    );
  spec.refuses("a name with a dot", { "metadata.name": "a.b" }, "metadata.name Invalid");
  spec.refuses("an unknown podManagementPolicy", { ".podManagementPolicy": "Any" }, ".podManagementPolicy Invalid");
  spec.refuses(
    "OnDelete with rollingUpdate",
    { ".updateStrategy": { type: "OnDelete", rollingUpdate: {} } },
    ".updateStrategy.rollingUpdate Invalid",
  );
  spec.refuses(
    "a negative partition",
    { ".updateStrategy.rollingUpdate.partition": -1 },
    ".updateStrategy.rollingUpdate.partition Invalid",
  );
  spec.refuses("a negative first ordinal", { ".ordinals.start": -1 }, ".ordinals.start Invalid");
  spec.refuses(
    "an unknown retention",
    { ".persistentVolumeClaimRetentionPolicy.whenScaled": "Keep" },
    ".persistentVolumeClaimRetentionPolicy.whenScaled NotSupported",
  );
  spec.admits("a negative history", { ".revisionHistoryLimit": -1 });
  spec.until(32).admits("a malformed serviceName", { ".serviceName": "a.b" });
  spec.since(33).refuses("a malformed serviceName", { ".serviceName": "a.b" }, ".serviceName Invalid");
  spec.until(33).admits("a faulty pod spec", { ".template.spec.containers[0].name": "A" });
  spec
    .since(34)
    .refuses(
      "a faulty pod spec",
      { ".template.spec.containers[0].name": "A" },
      ".template.spec.containers[0].name Invalid",
    );
  spec.admits("a hostname that the controller replaces", { ".template.spec.hostname": "A" });
});

describe("claim templates", () => {
  const template = withClaim.at(".volumeClaimTemplates[0]");
  template.admits(
    "one, with defaults",
    {},
    { ".kind": "PersistentVolumeClaim", ".spec.volumeMode": "Filesystem", ".status.phase": "Pending" },
  );
  withClaim.admits("a mount of one", {
    ".template.spec.containers[0].volumeMounts": [{ name: "data", mountPath: "/a" }],
  });
  template.until(33).admits("one without access modes", { ".spec.accessModes": [] });
  template.since(34).refuses("one without access modes", { ".spec.accessModes": [] }, ".spec.accessModes Required");
});

describe("an update of a StatefulSet", () => {
  const update = withClaim.updating();
  update.admits("what may change", {
    ".replicas": 3,
    ".minReadySeconds": 1,
    ".ordinals.start": 1,
    ".template.spec.containers[0].image": "web:2",
  });
  update.refuses("a larger claim", { ".volumeClaimTemplates[0].spec.resources.requests.storage": "2Gi" }, " Forbidden");
  update.refuses("another serviceName", { ".serviceName": "a" }, " Forbidden");
  update.refuses("another podManagementPolicy", { ".podManagementPolicy": "Parallel" }, " Forbidden");
  update.until(32).refuses("another history", { ".revisionHistoryLimit": 1 }, " Forbidden");
  update.since(33).admits("another history", { ".revisionHistoryLimit": 1 });
});
