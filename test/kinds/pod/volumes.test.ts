import { describe } from "vitest";
import { deployment, pod } from "../support/workloads.ts";
import { writesOf } from "../support/writes.ts";

const spec = writesOf(pod)
  .with({ "spec.volumes": [{ name: "data" }] })
  .at("spec");
const volume = spec.at(".volumes[0]");
const claim = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } };

describe("volumes", () => {
  volume.admits("no source, as an emptyDir", {}, { ".emptyDir": {} });
  volume.refuses("no name", { ".name": "" }, ".name Required");
  spec.refuses("one name twice", { ".volumes[1].name": "data" }, ".volumes[1].name Duplicate");
  volume.refuses("two sources", { ".emptyDir": {}, ".configMap.name": "a" }, ".configMap Forbidden");
  volume.refuses("a negative size", { ".emptyDir.sizeLimit": "-1" }, ".emptyDir.sizeLimit Forbidden");
  volume.admits("a hostPath, with the empty type", { ".hostPath.path": "/a" }, { ".hostPath.type": "" });
  volume.refuses("a hostPath that steps up", { ".hostPath.path": "/a/../b" }, ".hostPath.path Invalid");
  volume.refuses(
    "an unknown type of hostPath",
    { ".hostPath": { path: "/a", type: "Dir" } },
    ".hostPath.type NotSupported",
  );
  volume.refuses(
    "a claim without a name",
    { ".persistentVolumeClaim": {} },
    ".persistentVolumeClaim.claimName Required",
  );
  volume.refuses("a relative NFS path", { ".nfs": { server: "a", path: "a" } }, ".nfs.path Invalid");
  volume.refuses("a malformed iSCSI name", { ".iscsi": { targetPortal: "a", iqn: "iqn.a" } }, ".iscsi.iqn Invalid");
  volume.refuses("a Fibre Channel target without a lun", { ".fc.targetWWNs": ["a"] }, ".fc.lun Required");
  volume.refuses("a GCE disk without a name", { ".gcePersistentDisk": {} }, ".persistentDisk.pdName Required");
  volume.refuses(
    "a managed Azure disk's URL",
    { ".azureDisk": { diskName: "a", diskURI: "https://a", kind: "Managed" } },
    ".azureDisk.diskURI NotSupported",
  );
  volume.refuses(
    "a reserved flexVolume option",
    { ".flexVolume": { driver: "a", options: { "k8s.io/a": "" } } },
    ".flexVolume.options[k8s.io/a] Invalid",
  );
  volume.refuses("a CSI volume without a driver", { ".csi": {} }, ".csi.driver Required", ".csi.driver Invalid");
  volume.admits(
    "RBD, with defaults",
    { ".rbd": { monitors: ["a"], image: "a" } },
    { ".rbd.pool": "rbd", ".rbd.user": "admin" },
  );
  volume
    .off("ImageVolume")
    .admits(
      "an image, and drops it with its mount",
      { ".image.reference": "a", "spec.containers[0].volumeMounts": [{ name: "data", mountPath: "/a" }] },
      { "spec.volumes": undefined, "spec.containers[0].volumeMounts": undefined },
    );
});

describe("volumes of files", () => {
  const secret = volume.with({ ".secret.secretName": "a" }).at(".secret");
  const downward = volume.at(".downwardAPI");
  const projected = volume.at(".projected");
  const items = [{ key: "a", path: "a" }];
  const token = projected.with({ "spec.serviceAccountName": "web", ".sources[0].serviceAccountToken.path": "token" });
  secret.admits("a Secret, with mode 0644", {}, { ".defaultMode": 0o644 });
  secret.refuses("644 in decimal", { ".defaultMode": 644 }, ".defaultMode Invalid");
  secret.refuses("an absolute path", { ".items": [{ key: "a", path: "/a" }] }, ".items[0].path Invalid");
  secret.refuses(
    "a path that the kubelet keeps",
    { ".items": [{ key: "a", path: "..data" }] },
    ".items[0].path Invalid",
  );
  downward.refuses("a file of nothing", { ".items": [{ path: "a" }] }, " Required");
  downward.refuses(
    "a file of the Pod's address",
    { ".items": [{ path: "a", fieldRef: { fieldPath: "status.podIP" } }] },
    ".fieldRef.fieldPath NotSupported",
  );
  downward.refuses(
    "a resource of no container",
    { ".items": [{ path: "a", resourceFieldRef: { resource: "limits.cpu" } }] },
    ".resourceFieldRef.containerName Required",
  );
  projected.refuses(
    "two files at one path",
    { ".sources": [{ secret: { name: "a", items } }, { configMap: { name: "a", items } }] },
    " Invalid",
  );
  projected.refuses(
    "two sources in one entry",
    { ".sources": [{ secret: { name: "a" }, configMap: { name: "a" } }] },
    ".sources[0] Forbidden",
  );
  projected
    .off("ClusterTrustBundleProjection")
    .admits(
      "a trust bundle, and drops it",
      { ".sources[0].clusterTrustBundle": { name: "a", path: "a" } },
      { ".sources": [{}] },
    );
  token.admits("a token, for an hour", {}, { ".sources[0].serviceAccountToken.expirationSeconds": 3600 });
  token.refuses(
    "a token for under ten minutes",
    { ".sources[0].serviceAccountToken.expirationSeconds": 599 },
    ".sources[0].serviceAccountToken.expirationSeconds Invalid",
  );
  token.refuses("a token outside the volume", { ".sources[0].serviceAccountToken.path": "../a" }, ".path Invalid");
  token.refuses(
    "a token of no account",
    { "spec.serviceAccountName": undefined },
    ".sources[0].serviceAccountToken Forbidden",
  );
});

describe("ephemeral volumes", () => {
  const ephemeral = volume.with({ ".ephemeral.volumeClaimTemplate.spec": claim });
  const template = ephemeral.at(".ephemeral.volumeClaimTemplate");
  template.admits("one, as a file system", {}, { ".spec.volumeMode": "Filesystem" });
  template.refuses("no template", { "": undefined }, " Required");
  template.refuses("no access mode", { ".spec.accessModes": [] }, ".spec.accessModes Required");
  template.refuses("a name for the claim", { ".metadata.name": "a" }, ".metadata.name Forbidden");
  const badClass = { ".spec.volumeAttributesClassName": "_" };
  template.off("VolumeAttributesClass").admits("any attributes class while its gate is off", badClass);
  template
    .on("VolumeAttributesClass")
    .refuses("a bad attributes class", badClass, ".spec.volumeAttributesClassName Invalid");
  ephemeral.refuses("a claim's name that would be too long", { "metadata.name": "a".repeat(250) }, ".name Invalid");
  ephemeral.refuses(
    "another volume for its claim",
    { "spec.volumes[1]": { name: "b", persistentVolumeClaim: { claimName: "web-data" } } },
    "spec.volumes[1].persistentVolumeClaim.claimName Invalid",
  );
  writesOf(deployment).admits("a long name beside a template's", {
    "metadata.name": "a".repeat(250),
    "spec.template.spec.volumes": [{ name: "data", ephemeral: { volumeClaimTemplate: { spec: claim } } }],
  });
});

describe("mounts", () => {
  const mounts = spec
    .with({ ".containers[0].volumeMounts": [{ name: "data", mountPath: "/a" }] })
    .at(".containers[0].volumeMounts");
  mounts.refuses("an unknown volume", { "[0].name": "other" }, "[0].name NotFound");
  mounts.refuses(
    "a faulty volume",
    { "spec.volumes[0].secret": {} },
    "[0].name NotFound",
    "spec.volumes[0].secret.secretName Required",
  );
  mounts.refuses("no path", { "[0].mountPath": "" }, "[0].mountPath Required");
  mounts.admits("a relative path with a colon", { "[0].mountPath": "c:a" });
  mounts.refuses("one path twice", { "[1]": { name: "data", mountPath: "/a" } }, "[1].mountPath Invalid");
  mounts.refuses("a subPath that steps up", { "[0].subPath": "../a" }, ".subPath Invalid");
  mounts.refuses("subPath and subPathExpr", { "[0].subPath": "a", "[0].subPathExpr": "a" }, "[0].subPathExpr Invalid");
  mounts.refuses(
    "Bidirectional without privilege",
    { "[0].mountPropagation": "Bidirectional" },
    ".mountPropagation Forbidden",
  );
  mounts.refuses(
    "recursiveReadOnly on a writable mount",
    { "[0].recursiveReadOnly": "Enabled" },
    ".recursiveReadOnly Forbidden",
  );
});

describe("block devices", () => {
  const device = spec
    .with({
      ".volumes[0].persistentVolumeClaim.claimName": "a",
      ".containers[0].volumeDevices": [{ name: "data", devicePath: "/dev/a" }],
    })
    .at(".containers[0].volumeDevices[0]");
  device.admits("a claim", {});
  device.refuses("an emptyDir", { "spec.volumes[0]": { name: "data" } }, ".name Invalid");
  device.refuses("a path that steps up", { ".devicePath": "/dev/../a" }, ".devicePath Invalid");
  device.refuses(
    "a volume that is mounted too",
    { "spec.containers[0].volumeMounts": [{ name: "data", mountPath: "/a" }] },
    ".name Invalid",
    "spec.containers[0].volumeMounts[0].name Invalid",
  );
  device.until(33).admits("a user namespace", { "spec.hostUsers": false });
  device
    .since(34)
    .refuses("a user namespace", { "spec.hostUsers": false }, "spec.containers[0].volumeDevices Forbidden");
});
