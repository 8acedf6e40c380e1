// The fields of a Pod that came behind a gate, where that gate is on.
import { describe } from "vitest";
import { deployment, pod } from "../support/workloads.ts";
import { writesOf } from "../support/writes.ts";

const spec = writesOf(pod).at("spec");
const container = spec.at(".containers[0]");
const init = spec.with({ ".initContainers": [{ name: "init", image: "init:1" }] }).at(".initContainers[0]");

describe("an image volume", () => {
  const image = spec
    .on("ImageVolume")
    .with({ ".volumes": [{ name: "data", image: { reference: "data:1" } }] })
    .at(".volumes[0].image");
  image.admits("a tag, and pulls it once", {}, { ".pullPolicy": "IfNotPresent" });
  image.admits("no tag, and pulls it always", { ".reference": "data" }, { ".pullPolicy": "Always" });
  image.admits("a mount with a subPath", {
    "spec.containers[0].volumeMounts": [{ name: "data", mountPath: "/a", subPath: "b" }],
  });
  image.refuses("no reference", { "": {} }, ".reference Required");
  image.refuses("an unknown pullPolicy", { ".pullPolicy": "Once" }, ".pullPolicy NotSupported");

  const template = writesOf(deployment).on("ImageVolume").at("spec.template.spec.volumes[0]");
  const bare = { "": { name: "data", image: {} } };
  template.until(36).admits("a template without a reference", bare);
  template.since(37).refuses("a template without a reference", bare, ".image.reference Required");
});

describe("restart rules", () => {
  const rule = { action: "Restart", exitCodes: { operator: "In", values: [42] } };
  const ruled = { ".restartPolicy": "Never", ".restartPolicyRules": [rule] };
  const own = container.on("ContainerRestartRules").with(ruled);
  const first = own.at(".restartPolicyRules[0]");
  own.admits("a policy and a rule, and keeps them", {}, ruled);
  own.refuses("rules without a policy", { ".restartPolicy": undefined }, ".restartPolicy Required");
  own.refuses("an unknown policy", { ".restartPolicy": "Twice" }, ".restartPolicy NotSupported");
  own.until(35).refuses("21 rules", { ".restartPolicyRules": Array(21).fill(rule) }, ".restartPolicyRules TooLong");
  own.since(36).refuses("21 rules", { ".restartPolicyRules": Array(21).fill(rule) }, ".restartPolicyRules TooMany");
  first.refuses("no exit codes", { ".exitCodes": undefined }, ".exitCodes Required");
  first.refuses("an unknown operator", { ".exitCodes.operator": "Is" }, ".exitCodes.operator NotSupported");
  first.refuses("no action", { ".action": undefined }, ".action NotSupported");
  first.until(35).refuses("a restart of all", { ".action": "RestartAllContainers" }, ".action NotSupported");
  first.since(36).admits("a restart of all", { ".action": "RestartAllContainers" });

  const early = init.on("ContainerRestartRules").with(ruled);
  early.admits("an init container's", {});
  early.until(34).admits("an init container's without a policy", { ".restartPolicy": undefined });
  early
    .since(35)
    .refuses("an init container's without a policy", { ".restartPolicy": undefined }, ".restartPolicy Required");
  early.until(35).refuses("a sidecar's", { ".restartPolicy": "Always" }, ".restartPolicyRules Forbidden");
  early.since(36).admits("a sidecar's", { ".restartPolicy": "Always" });
});

describe("a variable from a file", () => {
  const fileKeyRef = { volumeName: "data", path: "app.env", key: "A" };
  const ref = container
    .on("EnvFiles")
    .with({ "spec.volumes": [{ name: "data" }], ".env": [{ name: "A", valueFrom: { fileKeyRef } }] })
    .at(".env[0].valueFrom.fileKeyRef");
  ref.admits("one in an emptyDir", {}, { ".key": "A", ".optional": false });
  ref.refuses("another kind of volume", { "spec.volumes[0].configMap.name": "a" }, ".volumeName Invalid");
  ref.refuses("a missing volume", { ".volumeName": "other" }, ".volumeName NotFound");
  ref.refuses("a path that leaves the volume", { ".path": "../a" }, ".path Invalid");
  ref.refuses("a key with =", { ".key": "A=B" }, ".key Invalid");
});

describe("hostnameOverride", () => {
  const name = spec.on("HostnameOverride").with({ ".hostnameOverride": "a.example" }).at(".hostnameOverride");
  name.admits("a domain name", {}, { "": "a.example" });
  name.refuses("capitals", { "": "A" }, " Invalid");
  name.refuses("65 characters", { "": `${"a".repeat(32)}.${"a".repeat(32)}` }, " TooLong");
  name.refuses("the host's network", { "spec.hostNetwork": true }, " Forbidden");
  name.refuses("setHostnameAsFQDN", { "spec.setHostnameAsFQDN": true }, " Forbidden");
});

describe("a stop signal", () => {
  const signal = container.on("ContainerStopSignals").with({ "spec.os.name": "linux" }).at(".lifecycle.stopSignal");
  for (const name of ["SIGUSR1", "SIGRTMIN+15", "SIGRTMAX-14"]) signal.admits(name, { "": name }, { "": name });
  for (const name of ["TERM", "SIGRTMAX-15"]) signal.refuses(name, { "": name }, " NotSupported");
  signal.refuses("one that Windows lacks", { "": "SIGHUP", "spec.os.name": "windows" }, " NotSupported");
  signal.refuses("a Pod without an OS", { "": "SIGTERM", "spec.os": undefined }, " Forbidden");
});

describe("projected certificates", () => {
  const source = spec.with({ ".volumes[0].name": "data" }).at(".volumes[0].projected.sources[0]");
  const bundle = source.on("ClusterTrustBundleProjection").at(".clusterTrustBundle").with({ ".path": "ca.pem" });
  bundle.admits("a signer's bundle by name", { ".name": "example.com:signer:a" });
  bundle.admits("a signer's bundles", { ".signerName": "example.com/signer", ".labelSelector": {} });
  bundle.refuses("neither name nor signer", {}, " Required");
  bundle.refuses("both name and signer", { ".name": "a", ".signerName": "example.com/a" }, " Invalid");
  bundle.refuses("a name with a selector", { ".name": "a", ".labelSelector": {} }, ".labelSelector Invalid");
  bundle.refuses("a bad name", { ".name": "example.com:signer:A" }, ".name Invalid");

  const own = source
    .on("PodCertificateRequest")
    .at(".podCertificate")
    .with({ "": { signerName: "example.com/signer", keyType: "ED25519", keyPath: "key.pem" } });
  own.admits("90 days", { ".maxExpirationSeconds": 90 * 86400 });
  own.refuses(
    "two days from Kubernetes",
    { ".signerName": "kubernetes.io/a", ".maxExpirationSeconds": 172800 },
    ".maxExpirationSeconds Invalid",
  );
  own.refuses("an unknown key type", { ".keyType": "RSA1024" }, ".keyType NotSupported");
  own.refuses("no path", { ".keyPath": undefined }, " Required");
  own.refuses("one path twice", { ".certificateChainPath": "key.pem" }, "spec.volumes[0].projected Invalid");
  own.since(35).refuses("an annotation without a domain", { ".userAnnotations.a": "b" }, ".userAnnotations Invalid");
});

describe("the Pod's own resources", () => {
  const own = spec
    .with({ ".containers[0].resources": { limits: { cpu: "2" } }, ".resources.requests.memory": "1Gi" })
    .at(".resources");
  own
    .since(34)
    .until(36)
    .admits("only requests, and adds nothing", {}, { "": { requests: { memory: "1Gi" } } });
  own
    .since(37)
    .admits(
      "only requests, and adds the containers' totals",
      {},
      { "": { requests: { cpu: "2", memory: "1Gi" }, limits: { cpu: "2" } } },
    );
  own
    .since(37)
    .admits("a request above the containers' limits, as the limit", { ".requests.cpu": "3" }, { ".limits.cpu": "3" });
  own
    .since(37)
    .admits(
      "a container without a limit, and sets none",
      { "spec.containers[1]": { name: "b", image: "b" } },
      { ".limits": undefined },
    );
  own.since(37).admits("none, in an empty object", { "": {} }, { "status.qosClass": "Burstable" });
  own
    .since(37)
    .updating()
    .admits("an update that omits them, and keeps them", { "": undefined }, { ".requests.memory": "1Gi" });

  const resize = own.since(36).updating().through("resize");
  resize.admits("more memory", { ".requests.memory": "2Gi" }, { ".requests.memory": "2Gi" });
  resize.refuses("the removal of a request", { ".requests": { cpu: "2" } }, ".requests Forbidden");
});

describe("the resize of an init container", () => {
  const restarting = { ".resizePolicy": [{ resourceName: "cpu", restartPolicy: "RestartContainer" }] };
  init.since(33).until(35).admits("a policy that restarts", restarting);
  init.since(36).refuses("a policy that restarts", restarting, ".resizePolicy[0].restartPolicy Invalid");
  init
    .since(36)
    .with({ ".resources.requests.cpu": "1" })
    .updating()
    .through("resize")
    .admits("more cpu", { ".resources.requests.cpu": "2" }, { ".resources.requests.cpu": "2" });
});

describe("a toleration that compares", () => {
  const toleration = spec.with({ ".tolerations": [{ key: "a", operator: "Gt", value: "-5" }] }).at(".tolerations[0]");
  toleration.off("TaintTolerationComparisonOperators").refuses("the operator", {}, ".operator NotSupported");
  const compares = toleration.on("TaintTolerationComparisonOperators");
  compares.admits("a number", {});
  for (const value of ["05", "a", "9223372036854775808"])
    compares.refuses(value, { ".value": value }, ".value Invalid");
});

describe("alpha fields", () => {
  const mounted = spec
    .since(37)
    .with({ ".volumes": [{ name: "data" }], ".containers[0].volumeMounts": [{ name: "data", mountPath: "/a" }] });
  const probe = ".containers[0].livenessProbe";
  for (const { gate, path, good, bad, fault, base = {} } of [
    {
      gate: "EmptyDirVolumeMode",
      path: ".volumes[1].emptyDir.mode",
      base: { ".volumes[1].name": "b" },
      good: 0o1777,
      bad: 0o2000,
      fault: " Invalid",
    },
    {
      gate: "VolumeBindMountOptions",
      path: ".containers[0].volumeMounts[0].bindMountOptions",
      good: ["noexec"],
      bad: ["ro"],
      fault: "[0] NotSupported",
    },
    {
      gate: "H2CContainerProbe",
      path: `${probe}.httpGet.protocol`,
      good: "HTTP2",
      bad: "HTTP3",
      fault: " NotSupported",
      base: { [`${probe}.httpGet.port`]: 80 },
    },
    {
      gate: "GRPCContainerProbeTLS",
      path: `${probe}.grpc.mode`,
      good: "TLS",
      bad: "tls",
      fault: " NotSupported",
      base: { [`${probe}.grpc.port`]: 80 },
    },
    {
      gate: "GenericWorkload",
      path: ".schedulingGroup",
      good: { podGroupName: "a" },
      bad: {},
      fault: ".podGroupName Invalid",
    },
    {
      gate: "EvictionRequestAPI",
      path: ".evictionResponders",
      good: [{ name: "example.com/a", priority: 1 }],
      bad: [{ name: "a", priority: 1 }],
      fault: "[0].name Invalid",
    },
    {
      gate: "AtomicWriteVolumeUserFields",
      path: ".volumes[1].secret.defaultUser",
      good: 1000,
      bad: -1,
      fault: " Invalid",
      base: { ".volumes[1]": { name: "b", secret: { secretName: "b" } } },
    },
  ] as const) {
    const field = mounted.with(base).at(path);
    field.off(gate).admits(`${path}, and drops it`, { "": bad }, { "": undefined });
    field.on(gate).admits(path, { "": good }, { "": good });
    field.on(gate).refuses(`a bad ${path}`, { "": bad }, fault);
  }
  spec
    .on("UserNamespacesHostNetworkSupport")
    .admits("the host's network in a user namespace", { ".hostUsers": false, ".hostNetwork": true });
  spec.on("SELinuxMount").admits("SELinux by mount option", { ".securityContext.seLinuxChangePolicy": "MountOption" });
});
