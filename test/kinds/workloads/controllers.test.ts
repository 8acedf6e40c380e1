import { describe } from "vitest";
import { daemonSet, replicaSet, replicationController } from "../support/workloads.ts";
import { writesOf } from "../support/writes.ts";

const otherSelector = { ".selector.matchLabels.a": "b", ".template.metadata.labels.a": "b" };

describe("a DaemonSet", () => {
  const spec = writesOf(daemonSet).at("spec");
  const rolling = spec.at(".updateStrategy.rollingUpdate");
  const COUNT = "metadata.annotations[deprecated.daemonset.template.generation]";
  rolling.admits("the least one, with defaults", {}, { "": { maxUnavailable: 1, maxSurge: 0 }, [COUNT]: "1" });
  rolling.admits("a surge alone", { "": { maxSurge: 1, maxUnavailable: 0 } });
  rolling.refuses("a surge beside unavailable Pods", { ".maxSurge": 1 }, ".maxSurge Invalid");
  rolling.refuses("neither", { ".maxUnavailable": "0%" }, ".maxUnavailable Required");
  rolling.refuses("a surge over 100%", { "": { maxSurge: "101%", maxUnavailable: 0 } }, ".maxSurge Invalid");
  rolling.admits(
    "OnDelete with limits, and sets the other to 0",
    { "spec.updateStrategy.type": "OnDelete", ".maxSurge": 1 },
    { ".maxUnavailable": 0 },
  );
  spec.refuses("an unknown strategy", { ".updateStrategy.type": "Recreate" }, ".updateStrategy NotSupported");
  spec.refuses("no selector", { ".selector": undefined }, ".template.metadata.labels Invalid");
  spec.updating().admits("a new template, and counts it", { ".template.spec.hostPID": true }, { [COUNT]: "2" });
  spec.updating().admits("another change, and does not count it", { ".minReadySeconds": 1 }, { [COUNT]: "1" });
  spec.updating().refuses("a new selector", otherSelector, ".selector Invalid");
});

describe("a ReplicaSet", () => {
  const spec = writesOf(replicaSet).at("spec");
  spec.admits("the least one, with one replica", {}, { ".replicas": 1, status: { replicas: 0 } });
  spec.refuses("a negative minReadySeconds", { ".minReadySeconds": -1 }, ".minReadySeconds Invalid");
  spec.refuses("a faulty template", { ".template.spec.containers": [] }, ".template.spec.containers Required");
  spec.updating().refuses("a new selector", otherSelector, ".selector Invalid");
});

describe("a ReplicationController", () => {
  const spec = writesOf(replicationController).at("spec");
  spec.admits(
    "the least one, with its template's labels",
    {},
    { ".selector": { app: "web" }, "metadata.labels": { app: "web" } },
  );
  spec.refuses("no template", { ".template": undefined }, ".selector Required", ".template Required");
  spec.refuses("a selector that misses the template", { ".selector.app": "db" }, ".template.metadata.labels Invalid");
  spec.refuses("negative replicas", { ".replicas": -1 }, ".replicas Invalid");
  spec.updating().admits("a new selector", { ".selector.app": "db", ".template.metadata.labels.app": "db" });
});

describe("a ControllerRevision", () => {
  const revision = writesOf({
    apiVersion: "apps/v1",
    kind: "ControllerRevision",
    metadata: { name: "web" },
    data: { a: 1 },
  });
  revision.refuses("no data", { data: undefined }, "data Required");
  revision.refuses("a negative revision", { revision: -1 }, "revision Invalid");
  revision.updating().refuses("new data", { "data.a": 2 }, "data Invalid");
});
