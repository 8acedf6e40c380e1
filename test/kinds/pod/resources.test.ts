import { describe } from "vitest";
import { deployment, pod } from "../support/workloads.ts";
import { writesOf } from "../support/writes.ts";

const spec = writesOf(pod).at("spec");
const resources = spec.at(".containers[0].resources");
const GPU = "example.com/gpu";

describe("a container's resources", () => {
  resources.admits(
    "limits, and requests as much",
    { ".limits": { cpu: 1, memory: "1Gi" } },
    { ".requests": { cpu: "1", memory: "1Gi" }, "status.qosClass": "Guaranteed" },
  );
  resources.admits("a request alone, as Burstable", { ".requests.cpu": "1" }, { "status.qosClass": "Burstable" });
  resources.admits("a request of 0, as BestEffort", { ".requests.cpu": "0" }, { "status.qosClass": "BestEffort" });
  resources.admits("a microcore, and rounds it up", { ".requests.cpu": "1u" }, { ".requests.cpu": "1m" });
  resources.refuses("a request over its limit", { ".requests.cpu": "1001m", ".limits.cpu": "1" }, ".requests Invalid");
  resources.refuses("a negative amount", { ".requests.memory": "-1" }, ".requests[memory] Invalid");
  resources.refuses("an unknown resource", { ".requests.gpu": "1" }, ".requests[gpu] Invalid");
  resources.refuses("storage", { ".requests.storage": "1" }, ".requests[storage] Invalid");
  resources.refuses("a device without a limit", { ".requests": { [GPU]: "1" } }, ".limits Required");
  resources.refuses(
    "fewer devices than the limit",
    { ".requests": { [GPU]: "1" }, ".limits": { [GPU]: "2" } },
    ".requests Invalid",
  );
  resources.refuses(
    "half a device",
    { ".limits": { [GPU]: "0.5" } },
    `.limits[${GPU}] Invalid`,
    `.requests[${GPU}] Invalid`,
  );
  resources.admits("huge pages past 64 bits, which count as 0", { ".limits": { cpu: "1", "hugepages-2Mi": "10E" } });
  resources.refuses("huge pages alone", { ".limits.hugepages-2Mi": "2Mi" }, " Forbidden");
  resources.refuses(
    "part of a huge page",
    { ".limits": { cpu: "1", "hugepages-2Mi": "3Mi" } },
    ".limits[hugepages-2Mi] Invalid",
    ".requests[hugepages-2Mi] Invalid",
  );
  writesOf(deployment)
    .at("spec.template.spec.containers[0].resources")
    .admits("a template's limits, and adds no requests", { ".limits.cpu": "1" }, { ".requests": undefined });
});

describe("a resize policy", () => {
  const cpu = { resourceName: "cpu", restartPolicy: "RestartContainer" };
  const policy = spec.at(".containers[0].resizePolicy");
  policy.until(32).admits("one, and drops it", { "": [cpu] }, { "": undefined });
  policy.since(33).refuses("one resource twice", { "": [cpu, cpu] }, "[1] Duplicate");
  policy.since(33).refuses("another resource", { "": [{ ...cpu, resourceName: "storage" }] }, " NotSupported");
  policy
    .since(33)
    .refuses("a restart in a Pod that never restarts", { "": [cpu], "spec.restartPolicy": "Never" }, " Invalid");
});

describe("a Pod's own resources", () => {
  const own = spec.at(".resources").since(34);
  const used = "spec.containers[0].resources";
  own.since(32).until(33).admits("them, and drops them", { ".limits.cpu": "1" }, { "": undefined });
  own.admits(
    "limits, and requests as much",
    { ".limits": { cpu: "1", memory: "1Gi" } },
    { ".requests": { cpu: "1", memory: "1Gi" }, "status.qosClass": "Guaranteed" },
  );
  own.admits(
    "a limit, and requests what the containers do",
    { ".limits.cpu": "2", [`${used}.requests.cpu`]: "1" },
    { ".requests.cpu": "1" },
  );
  own.admits(
    "a limit, and takes the containers' huge pages",
    { ".limits.cpu": "2", [`${used}.limits`]: { cpu: "1", "hugepages-2Mi": "2Mi" } },
    { ".limits.hugepages-2Mi": "2Mi" },
  );
  own
    .off("ignoresEmptyPodResources")
    .admits("none, in an empty object", { "": {}, [`${used}.requests.cpu`]: "1" }, { "status.qosClass": "BestEffort" });
  own.refuses(
    "less than the containers request",
    { ".requests.cpu": "1", [`${used}.requests.cpu`]: "2" },
    ".requests[cpu] Invalid",
  );
  own.refuses(
    "a container's higher limit",
    { ".limits.cpu": "1", [used]: { limits: { cpu: "2" }, requests: { cpu: "1" } } },
    ".containers[0][cpu].limits Invalid",
  );
  own.refuses("a device", { ".limits": { [GPU]: "1" } }, `.limits[${GPU}] NotSupported`);
  own.refuses(
    "claims",
    { ".claims": [{ name: "a" }], "spec.resourceClaims": [{ name: "a", resourceClaimName: "a" }] },
    ".claims Forbidden",
  );
  own.refuses("them on Windows", { ".limits.cpu": "1", "spec.os.name": "windows" }, " Forbidden");
});

describe("resource claims", () => {
  const gpu = { name: "gpu", resourceClaimName: "gpu" };
  const claiming = spec.with({ ".resourceClaims": [gpu] }).since(34);
  const uses = claiming.at(".containers[0].resources.claims");
  claiming.since(31).until(33).admits("them, and drops them", {}, { ".resourceClaims": undefined });
  claiming.refuses("one name twice", { ".resourceClaims[1]": gpu }, ".resourceClaims[1].name Duplicate");
  claiming.refuses(
    "a claim and a template",
    { ".resourceClaims[0].resourceClaimTemplateName": "a" },
    ".resourceClaims[0] Invalid",
  );
  uses.admits("two requests of one claim", {
    "": [
      { name: "gpu", request: "a" },
      { name: "gpu", request: "b" },
    ],
  });
  uses.refuses("a claim whole and in part", { "": [{ name: "gpu" }, { name: "gpu", request: "b" }] }, "[1] Duplicate");
  uses.refuses("an undeclared claim", { "": [{ name: "tpu" }] }, "[0] NotFound");
});
