import { describe } from "vitest";
import { writesOfKind } from "../support/manifest.ts";

const fields = { spec: { accessModes: ["ReadWriteOnce"], capacity: { storage: "1Gi" } } };
const spec = writesOfKind("v1/PersistentVolume", fields).at("spec");
const directory = spec.with({ ".hostPath.path": "/srv" });
const csi = { driver: "disk.example.com", volumeHandle: "a" };
const on = (key: string) => ({
  ".nodeAffinity.required.nodeSelectorTerms": [{ matchExpressions: [{ key, operator: "In", values: ["linux"] }] }],
});

describe("a new PersistentVolume", () => {
  const options = { "metadata.annotations[volume.beta.kubernetes.io/mount-options]": "ro" };
  directory.admits(
    "the least one, with defaults",
    {},
    {
      ".persistentVolumeReclaimPolicy": "Retain",
      ".volumeMode": "Filesystem",
      ".hostPath.type": "",
      "status.phase": "Pending",
    },
  );
  spec.refuses("no source", {}, " Required");
  directory.refuses("two sources", { ".csi": csi }, ".csi Forbidden");
  directory.refuses("a capacity in CPUs", { ".capacity.cpu": "1" }, ".capacity NotSupported");
  directory.refuses(
    "recycling the root",
    { ".hostPath.path": "/", ".persistentVolumeReclaimPolicy": "Recycle" },
    ".persistentVolumeReclaimPolicy Forbidden",
  );
  directory.refuses(
    "annotated mount options on a directory",
    options,
    "metadata.annotations.volume.beta.kubernetes.io/mount-options Forbidden",
  );
  spec.admits("annotated mount options on NFS", { ...options, ".nfs": { server: "files.example", path: "/" } });
  spec.refuses("a local disk on no node", { ".local.path": "/mnt" }, ".nodeAffinity Required");
  spec.refuses(
    "a Secret in no namespace",
    { ".csi": { ...csi, nodePublishSecretRef: { name: "key" } } },
    ".csi.nodePublishSecretRef.namespace Required",
  );
});

describe("an update of a PersistentVolume", () => {
  const [beta, stable] = [on("beta.kubernetes.io/os"), on("kubernetes.io/os")];
  directory.updating().refuses("another source", { ".hostPath.path": "/var" }, ".persistentvolumesource Forbidden");
  directory.updating().admits("a first affinity", stable);
  directory.with(beta).updating().admits("a beta label's successor", stable);
  directory
    .with(stable)
    .updating()
    .off("MutablePVNodeAffinity")
    .refuses("going back to the beta label", beta, "nodeAffinity Invalid");
  spec
    .with({ ".csi": csi })
    .updating()
    .admits("a Secret for expansion", { ".csi.controllerExpandSecretRef": { name: "a", namespace: "b" } });
});

describe("a VolumeAttachment", () => {
  const source = { inlineVolumeSpec: { accessModes: ["ReadWriteOnce"], csi } };
  const attachment = writesOfKind("storage.k8s.io/v1/VolumeAttachment", {
    spec: { attacher: "disk.example.com", nodeName: "node-1", source },
  });
  const inline = attachment.at("spec.source.inlineVolumeSpec");
  inline.admits(
    "an inline volume, without a volume's defaults",
    {},
    { ".volumeMode": undefined, status: { attached: false } },
  );
  inline.refuses("an inline volume with a class", { ".storageClassName": "fast" }, ".storageClassName Forbidden");
  inline.refuses("an inline block device", { ".volumeMode": "Block" }, ".volumeMode Forbidden");
  attachment.refuses("two sources", { "spec.source.persistentVolumeName": "disk" }, "spec.source Forbidden");
  attachment.updating().refuses("another node", { "spec.nodeName": "node-2" }, "spec Invalid");
});
