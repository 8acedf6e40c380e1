import { describe } from "vitest";
import { writesOfKind } from "./support/manifest.ts";

describe("a PriorityClass", () => {
  const priority = writesOfKind("scheduling.k8s.io/v1/PriorityClass", { value: 9 });
  priority.admits("the least one, which preempts", {}, { preemptionPolicy: "PreemptLowerPriority" });
  priority.refuses("a value over a billion", { value: 1_000_000_001 }, "value Forbidden");
  priority.refuses("the system's prefix", { "metadata.name": "system-web" }, "metadata.name Forbidden");
  priority.updating().refuses("another value", { value: 10 }, "value Forbidden");
});

describe("a RuntimeClass", () => {
  const runtime = writesOfKind("node.k8s.io/v1/RuntimeClass", { handler: "sandbox" });
  const tolerations = runtime.at("scheduling.tolerations");
  const toleration = { key: "sandbox", operator: "Exists", effect: "NoExecute" };
  runtime.refuses("a handler with a dot", { handler: "a.b" }, "handler Invalid");
  runtime.refuses("an unknown overhead", { "overhead.podFixed.pods": "1" }, "overhead.limits[pods] Invalid");
  runtime.updating().refuses("another handler", { handler: "other" }, "handler Invalid");
  tolerations
    .off("reportsRuntimeTolerationsOnce")
    .refuses("an unknown effect", { "[0]": { ...toleration, effect: "Evict" } }, ".tolerations[0].effect NotSupported");
  tolerations.refuses(
    "two tolerations alike but for their seconds",
    { "": [toleration, { ...toleration, tolerationSeconds: 5 }] },
    "[1] Duplicate",
  );
});

describe("a Node", () => {
  const spec = writesOfKind("v1/Node").at("spec");
  const taint = { key: "gpu", effect: "NoSchedule" };
  spec.admits("a range, and lists it", { ".podCIDR": "192.0.2.0/24" }, { ".podCIDRs": ["192.0.2.0/24"] });
  spec.admits("a capacity, and offers all of it", { "status.capacity.cpu": "4" }, { "status.allocatable.cpu": "4" });
  const twice = { ".podCIDRs": ["192.0.2.0/24", "192.0.2.0/24"] };
  spec.since(33).refuses("one range twice", twice, ".podCIDRs Invalid");
  spec
    .until(32)
    .refuses("one range twice, as a repeat before 1.33", twice, ".podCIDRs Invalid", ".podCIDRs[1] Duplicate");
  spec.refuses("one taint twice", { ".taints": [taint, taint] }, "metadata.taints[1] Duplicate");
  spec
    .updating()
    .refuses("a bad generateName on update", { "metadata.generateName": "a_b" }, "metadata.generateName Invalid");
  spec.updating().admits("a first provider", { ".providerID": "a" });
  spec
    .with({ ".providerID": "a" })
    .updating()
    .refuses("another provider", { ".providerID": "b" }, ".providerID Forbidden");
});

describe("a Lease", () => {
  const spec = writesOfKind("coordination.k8s.io/v1/Lease").at("spec");
  spec.refuses("no time at all", { ".leaseDurationSeconds": 0 }, ".leaseDurationSeconds Invalid");
  spec
    .off("CoordinatedLeaderElection")
    .admits("a strategy, and drops it", { ".strategy": "x" }, { ".strategy": undefined });
});
