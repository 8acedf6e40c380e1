import { describe } from "vitest";
import { pod } from "../support/workloads.ts";
import { writesOf } from "../support/writes.ts";

const spec = writesOf(pod).at("spec").updating();
const REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";
const inRack = { key: "rack", operator: "Exists" };

describe("an update of a Pod", () => {
  spec.admits("a new image", { ".containers[0].image": "web:2" });
  spec.admits("a new label", { "metadata.labels.a": "b" });
  spec.admits("a new status, and keeps the old", { "status.phase": "Running" }, { "status.phase": "Pending" });
  spec.refuses("no image", { ".containers[0].image": "" }, ".containers[0].image Required");
  spec.refuses("a new variable", { ".containers[0].env": [{ name: "A" }] }, " Forbidden");
  spec
    .with({ ".containers[1]": { name: "a", image: "a", resources: { requests: { cpu: "1" } } } })
    .refuses("a container's removal, and looks no further", { ".containers[1]": undefined }, ".containers Forbidden");
  spec.refuses("a node", { ".nodeName": "a" }, " Forbidden");
  spec.refuses("a new container", { ".containers[1]": { name: "a", image: "a" } }, ".containers Forbidden");
  spec.refuses("a new init container", { ".initContainers": [{ name: "a", image: "a" }] }, ".initContainers Forbidden");
  spec.refuses("a new ephemeral container", { ".ephemeralContainers": [{ name: "a", image: "a" }] }, " Forbidden");
  spec
    .until(31)
    .refuses("new resources", { ".containers[0].resources.requests.cpu": "1" }, " Forbidden", "metadata Invalid");
  spec.since(32).refuses("new resources", { ".containers[0].resources.requests.cpu": "1" }, " Forbidden");
  spec
    .with({ ".containers[0].resources.requests.memory": "1Gi" })
    .admits("an amount in another spelling", { ".containers[0].resources.requests.memory": "1073741824" });
  spec.refuses(
    "a new mirror annotation",
    { "metadata.annotations[kubernetes.io/config.mirror]": "a" },
    "metadata.annotations[kubernetes.io/config.mirror] Forbidden",
    "metadata.annotations[kubernetes.io/config.mirror] Invalid",
  );
});

describe("a Pod's deadline and tolerations", () => {
  const deadline = spec.at(".activeDeadlineSeconds");
  const tolerations = spec.at(".tolerations");
  deadline.admits("a first deadline", { "": 60 });
  deadline.with({ "": 60 }).admits("a shorter one", { "": 30 });
  deadline.with({ "": 60 }).refuses("a longer one", { "": 61 }, " Invalid");
  deadline.with({ "": 60 }).refuses("its removal", { "": undefined }, " Invalid");
  tolerations.admits("another toleration", { "[2].key": "a" });
  tolerations.admits("other seconds", { "[0].tolerationSeconds": 1 });
  tolerations.with({ "[0].key": "a" }).refuses("another value", { "[0].value": "b" }, " Forbidden");
});

describe("an update of a gated Pod", () => {
  const gated = spec.with({ ".schedulingGates": [{ name: "a" }], ".nodeSelector.disk": "ssd" });
  const terms = gated.at(`.affinity.nodeAffinity.${REQUIRED}.nodeSelectorTerms`);
  const placed = terms.with({ "[0].matchExpressions": [inRack] });
  gated.admits("the gate's removal", { ".schedulingGates": [] });
  gated.refuses("another gate", { ".schedulingGates[1].name": "b" }, ".schedulingGates[1].name Forbidden");
  gated.admits("a narrower nodeSelector", { ".nodeSelector.rack": "a" });
  gated.refuses("another nodeSelector", { ".nodeSelector.disk": "hdd" }, ".nodeSelector Invalid");
  spec.refuses("a nodeSelector without a gate", { ".nodeSelector.rack": "a" }, " Forbidden");
  terms.admits("a first node affinity", { "[0].matchExpressions": [inRack] });
  placed.admits("another requirement", { "[0].matchExpressions[1]": inRack });
  placed.refuses("a changed requirement", { "[0].matchExpressions[0].key": "row" }, "[0] Invalid");
  placed.refuses("another term", { "[1].matchExpressions": [inRack] }, " Invalid");
  gated.refuses("a pod affinity", { ".affinity.podAffinity": {} }, " Forbidden");
  gated.refuses("an empty affinity", { ".affinity": {} }, " Forbidden");
});
