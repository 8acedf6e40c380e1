import { describe, expect } from "vitest";
import { readManifests } from "../../differential/seeds.ts";
import { writesOf } from "../support/writes.ts";

const manifests = readManifests();
const condition = { type: "Ready", status: "True", reason: "Done", lastTransitionTime: "2020-01-01T00:00:00Z" };

/** Writes to a subresource of the first seed of a kind, or of the one with that name. */
function through(subResource: string, kind: string, name?: string) {
  const manifest = manifests.find((each) => each.kind === kind && (!name || each.metadata.name === name));
  return writesOf(manifest).updating().through(subResource).at("status");
}

describe("a CertificateSigningRequest", () => {
  const decided = (...types: string[]) => ({ ".conditions": types.map((type) => ({ type, status: "True" })) });
  const approval = through("approval", "CertificateSigningRequest");
  const status = through("status", "CertificateSigningRequest");

  approval.admits(
    "an approval, and ignores all else",
    { ...decided("Approved"), "spec.signerName": "example.com/other", ".certificate": "eA==" },
    {
      ".conditions[0].lastUpdateTime": expect.any(String),
      "spec.signerName": "example.com/clients",
      ".certificate": undefined,
    },
  );
  approval.refuses("both decisions", decided("Approved", "Denied"), ".conditions Invalid");
  approval.refuses(
    "a decision that is false",
    { ".conditions": [{ type: "Denied", status: "False" }] },
    ".conditions[0].status NotSupported",
  );
  status.refuses("a decision through status", decided("Approved"), ".conditions Forbidden");
  status.refuses("a certificate that is none", { ".certificate": "eA==" }, ".certificate Invalid");
  status.updating(decided("Failed")).refuses("taking a failure back", decided(), ".conditions Forbidden");
});

describe("a Namespace", () => {
  through("finalize", "Namespace").admits("no finalizers", { spec: {} }, { spec: {}, ".phase": "Active" });
  through("finalize", "Namespace").refuses(
    "a bare finalizer",
    { "spec.finalizers": ["a"] },
    "spec.finalizers[0] Invalid",
  );
  through("status", "Namespace").refuses(
    "Terminating without a deletion",
    { ".phase": "Terminating" },
    ".Phase Invalid",
  );
});

describe("a load balancer", () => {
  const point = (kind: string, name?: string) => through("status", kind, name).at(".loadBalancer.ingress");
  point("Service", "public").admits("an address, with its mode", { "[0].ip": "192.0.2.1" }, { "[0].ipMode": "VIP" });
  point("Service", "public").refuses("a mode without an address", { "[0].ipMode": "VIP" }, "[0].ipMode Forbidden");
  point("Service", "web").refuses("one on another type of Service", { "[0].ip": "192.0.2.1" }, " Forbidden");
  point("Ingress").refuses("an address as a hostname", { "[0].hostname": "192.0.2.1" }, "[0].hostname Invalid");
});

describe("storage", () => {
  through("status", "PersistentVolume").admits(
    "a new phase, with its time",
    { "": { phase: "Available" } },
    { ".lastPhaseTransitionTime": expect.any(String) },
  );
  const claim = through("status", "PersistentVolumeClaim");
  claim.refuses("a negative capacity", { ".capacity.storage": "-1" }, ".capacity[storage] Invalid");
  claim
    .on("RecoverVolumeExpansionFailure")
    .refuses("an allocation of memory", { ".allocatedResources.memory": "1" }, ".allocatedResources NotSupported");
  through("status", "VolumeAttachment")
    .since(33)
    .off("MutableCSINodeAllocatableCount")
    .admits(
      "a code and a label, and drops both",
      { ".attachError.errorCode": 5, "metadata.labels.a": "b" },
      { ".attachError.errorCode": undefined, "metadata.labels": undefined },
    );
});

describe("a ResourceClaim", () => {
  const claim = through("status", "ResourceClaim").since(34);
  const device = { driver: "gpu.example.com", pool: "a", device: "a" };
  const allocated = claim.updating({
    ".allocation.devices.results": [{ ...device, request: "main" }],
    ".devices": [device],
  });

  claim.refuses(
    "a device for no request",
    { ".allocation.devices.results": [{ ...device, request: "a" }] },
    ".allocation.devices.results[0].request Invalid",
  );
  claim.refuses(
    "a consumer before an allocation",
    { ".reservedFor": [{ resource: "pods", name: "a", uid: "a" }] },
    ".reservedFor Forbidden",
  );
  claim.refuses("a report on a device that it lacks", { ".devices": [device] }, ".devices[0] Invalid");
  allocated.refuses("another allocation", { ".allocation.devices.results[0].device": "b" }, ".allocation Invalid");
  allocated.admits("a release, and drops the report", { ".allocation": undefined }, { ".devices": undefined });
});

describe("a Pod", () => {
  const pod = through("status", "Pod", "plain");
  pod
    .since(33)
    .refuses(
      "a user out of range",
      { ".containerStatuses[0].user.linux.uid": -1 },
      ".containerStatuses[0].user.linux.uid Invalid",
    );
  pod
    .on("PodObservedGenerationTracking")
    .updating({ ".observedGeneration": 1 })
    .admits("an older client's status", { ".observedGeneration": undefined }, { ".observedGeneration": 1 });
  pod
    .on("ClearingNominatedNodeNameAfterBinding")
    .with({ "spec.nodeName": "a" })
    .refuses("a nomination once bound", { ".nominatedNodeName": "b" }, ".nominatedNodeName Forbidden");

  const ruled = pod.on("ContainerRestartRules").with({
    "spec.containers[0].name": "web",
    "spec.containers[0].restartPolicy": "Never",
    "spec.containers[0].restartPolicyRules": [{ action: "Restart", exitCodes: { operator: "In", values: [42] } }],
  });
  const exited = (exitCode: number) =>
    ruled.updating({ ".containerStatuses": [{ name: "web", state: { terminated: { exitCode } } }] });
  const running = { ".containerStatuses[0].state": { running: {} } };
  exited(42).admits("a restart that a rule asks for", running);
  exited(1).refuses("a restart that no rule asks for", running, ".containerStatuses[0].state Forbidden");
});

describe("other kinds", () => {
  const address = { type: "InternalIP", address: "192.0.2.1" };
  through("status", "Node").refuses(
    "an address twice",
    { ".addresses": [address, address] },
    ".addresses[1] Duplicate",
  );
  through("status", "ResourceQuota").refuses("half a Pod", { ".used.pods": "500m" }, ".used[pods] Invalid");
  through("status", "HorizontalPodAutoscaler", "web").refuses(
    "negative replicas",
    { ".desiredReplicas": -1 },
    ".desiredReplicas Invalid",
  );
  through("status", "PodDisruptionBudget")
    .at(".conditions")
    .refuses("a reason of two words", { "": [{ ...condition, reason: "a b" }] }, "[0].reason Invalid");
  through("status", "ValidatingAdmissionPolicy")
    .at(".conditions")
    .refuses("a type twice", { "": [condition, condition] }, "[1].type Duplicate");
  through("status", "ValidatingAdmissionPolicy")
    .at(".typeChecking.expressionWarnings[0]")
    .refuses("a comma in a path", { "": { warning: "a", fieldRef: "a,b" } }, ".fieldRef Invalid");
  through("status", "CustomResourceDefinition").refuses(
    "a bad accepted name",
    { ".acceptedNames.plural": "A" },
    ".acceptedNames.plural Invalid",
  );
});
