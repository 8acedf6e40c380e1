import { describe } from "vitest";
import { pod } from "../support/workloads.ts";
import { writesOf } from "../support/writes.ts";

const stored = writesOf(pod).updating();
const MIRROR = { "metadata.annotations[kubernetes.io/config.mirror]": "a", "spec.nodeName": "a" };

describe("pods/ephemeralcontainers", () => {
  const debug = { name: "debug", image: "debug:1" };
  const added = stored.through("ephemeralcontainers").at("spec.ephemeralContainers[0]");
  added.admits(
    "a container, with defaults",
    { "": { ...debug, targetContainerName: "web" } },
    { ".imagePullPolicy": "IfNotPresent" },
  );
  added.admits(
    "other changes, and ignores them",
    { "": debug, "spec.hostPID": true, "metadata.labels.a": "b" },
    { "spec.hostPID": undefined, "metadata.labels": undefined },
  );
  added
    .since(34)
    .off("ContainerRestartRules")
    .admits("an empty list that a gate drops", { "": { ...debug, restartPolicyRules: [] } });
  const spec = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } };
  added
    .with({ "spec.volumes[0]": { name: "a", ephemeral: { volumeClaimTemplate: { spec } } } })
    .admits("an empty list in a part that it ignores", {
      "": debug,
      "spec.volumes[0].ephemeral.volumeClaimTemplate.metadata.ownerReferences": [],
    });
  added.refuses("an empty list of ports", { "": { ...debug, ports: [] } }, ".ports Forbidden");
  added.refuses("a name in use", { "": { ...debug, name: "web" } }, ".name Duplicate");
  added.refuses("an unknown target", { "": debug, ".targetContainerName": "db" }, ".targetContainerName NotFound");
  added.refuses("ports", { "": debug, ".ports": [{ containerPort: 80 }] }, ".ports Forbidden");
  added.refuses("resources", { "": debug, ".resources.limits.cpu": "1" }, ".resources Forbidden");
  added.refuses("a lifecycle", { "": debug, ".lifecycle": {} }, ".lifecycle Forbidden");
  added.refuses("a space around the image", { "": debug, ".image": "debug " }, ".image Invalid");
  added
    .with({ "spec.volumes[0].name": "a" })
    .refuses(
      "a subPath",
      { "": debug, ".volumeMounts": [{ name: "a", mountPath: "/a", subPath: "a" }] },
      ".volumeMounts[0].subPath Forbidden",
    );
  added.with(MIRROR).refuses("a static Pod", { "": debug, ".name": "A" }, "[] Forbidden");
});

describe("pods/resize", () => {
  const resize = stored
    .through("resize")
    .since(33)
    .at("spec.containers[0].resources")
    .with({ ".requests.cpu": "1", ".limits.memory": "1Gi", ".requests.memory": "1Mi" });
  const init = { name: "a", image: "a", resources: { requests: { cpu: "1" } } };
  const initCpu = "spec.initContainers[0].resources.requests.cpu";
  resize.admits(
    "more cpu, as a new generation",
    { ".requests.cpu": "2" },
    { ".requests.cpu": "2", "metadata.generation": 2 },
  );
  resize.admits(
    "other changes, and ignores them",
    { "spec.containers[0].image": "web:2" },
    { "spec.containers[0].image": "web:1" },
  );
  resize.refuses(
    "a new resize policy",
    { "spec.containers[0].resizePolicy": [{ resourceName: "cpu", restartPolicy: "RestartContainer" }] },
    "spec Forbidden",
  );
  resize
    .with({ "spec.containers[1]": { name: "a", image: "a" } })
    .admits("a container's first request", { "spec.containers[1].resources.requests.cpu": "1" });
  resize
    .with({ "spec.initContainers": [{ ...init, restartPolicy: "Always" }] })
    .admits("more cpu for a sidecar", { [initCpu]: "2" });
  resize
    .with({ "spec.initContainers": [init] })
    .off("InPlacePodVerticalScalingInitContainers")
    .refuses("more cpu for an init container", { [initCpu]: "2" }, "spec Forbidden");
  resize.refuses("another class of service", { ".limits.cpu": "1", ".requests.memory": "1Gi" }, "spec Invalid");
  resize.refuses("a request's removal", { ".requests.cpu": undefined }, ".requests Forbidden");
  resize.refuses("more storage", { ".requests.ephemeral-storage": "1Gi" }, "spec Forbidden");
  resize
    .with({ "": {} })
    .off("checksAddedResizeResources")
    .admits("a first request of any resource", { ".requests.ephemeral-storage": "1Gi" });
  resize
    .since(34)
    .with({ ".claims": [{ name: "a" }], "spec.resourceClaims": [{ name: "a", resourceClaimName: "a" }] })
    .refuses("a container with a claim", { ".requests.cpu": "2" }, "spec Forbidden");
  resize.until(33).admits("a claim, and drops it", { ".claims": [{ name: "a" }] }, { ".claims": undefined });
  resize.refuses("a request over its limit", { ".requests.memory": "2Gi" }, ".requests Invalid");
  resize.until(33).refuses("a lower memory limit", { ".limits.memory": "1Mi" }, ".limits[memory] Forbidden");
  resize.since(34).admits("a lower memory limit", { ".limits.memory": "1Mi" });
  resize.refuses("a renamed container", { "spec.containers[0].name": "a" }, "spec.containers[0].name Forbidden");
  resize.refuses("another container", { "spec.containers[1]": init }, "spec.containers Forbidden");
  resize.with(MIRROR).refuses("a static Pod", { ".requests.cpu": "2" }, "[] Forbidden");
  resize.with({ "spec.os.name": "windows" }).refuses("a Windows Pod", { ".requests.cpu": "2" }, "[] Forbidden");
  resize
    .with({ "spec.resources.requests.cpu": "4" })
    .since(34)
    .off("InPlacePodLevelResourcesVerticalScaling")
    .refuses("a Pod with its own resources", { ".requests.cpu": "2" }, "[] Forbidden");
  resize
    .updating({ "status.containerStatuses": [{ name: "web", state: { running: {} } }] })
    .refuses("a node that cannot resize", { ".requests.cpu": "2" }, "spec Forbidden");
});

describe("pods/status", () => {
  const status = stored.through("status").at("status");
  const ended = (exitCode: number) => ({
    ".containerStatuses": [{ name: "web", state: { terminated: { exitCode } } }],
  });
  const runsAgain = { ".containerStatuses[0].state": { running: {} } };
  status.admits(
    "a phase, and ignores the spec",
    { ".phase": "Running", "spec.hostPID": true },
    { ".phase": "Running", "spec.hostPID": undefined },
  );
  status.admits("a podIP, and lists it", { ".podIP": "192.0.2.1" }, { ".podIPs": [{ ip: "192.0.2.1" }] });
  status.refuses(
    "two addresses of one family",
    { ".podIPs": [{ ip: "192.0.2.1" }, { ip: "192.0.2.2" }] },
    ".podIPs Invalid",
  );
  status.refuses(
    "hostIPs that differ from hostIP",
    { ".hostIP": "192.0.2.1", ".hostIPs[0].ip": "192.0.2.2" },
    ".hostIPs[0].ip Invalid",
  );
  status.since(32).refuses("another class of service", { ".qosClass": "Guaranteed" }, ".qosClass Invalid");
  status
    .until(32)
    .refuses("a malformed condition", { ".conditions[0].type": "a b" }, "metadata.conditions[0].Type Invalid");
  status.since(33).refuses("a malformed condition", { ".conditions[0].type": "a b" }, ".conditions[0].Type Invalid");
  status
    .since(33)
    .until(33)
    .admits("an observedGeneration, and drops it", { ".observedGeneration": 1 }, { ".observedGeneration": undefined });
  status.since(34).admits("an observedGeneration", { ".observedGeneration": 1 }, { ".observedGeneration": 1 });
  status
    .since(33)
    .off("ResourceHealthStatus")
    .admits(
      "the health of devices, and drops it",
      { ".containerStatuses": [{ name: "web", allocatedResourcesStatus: [{ name: "a" }] }] },
      { ".containerStatuses[0].allocatedResourcesStatus": undefined },
    );
  status.until(31).admits("no class of service", { ".qosClass": undefined }, { ".qosClass": undefined });
  status
    .since(32)
    .admits("no class of service, and keeps the old", { ".qosClass": undefined }, { ".qosClass": "BestEffort" });
  status.refuses("a malformed nominated node", { ".nominatedNodeName": "A" }, ".nominatedNodeName Invalid");
  status
    .since(34)
    .refuses(
      "the status of an undeclared claim",
      { ".resourceClaimStatuses[0].name": "a" },
      ".resourceClaimStatuses[0].name Invalid",
    );
  status.with({ "spec.restartPolicy": "OnFailure" }).updating(ended(1)).admits("a restart after a failure", runsAgain);
  status
    .with({ "spec.restartPolicy": "OnFailure" })
    .updating(ended(0))
    .refuses("a restart after success", runsAgain, ".containerStatuses[0].state Forbidden");
});
