import { after } from "../../kube/awaitable.ts";
import type { DeepReadonly } from "../../kube/json.ts";
import type { Kinds } from "../../kube/objects.ts";
import { quantityOf } from "../../kube/values/quantity.ts";
import { definePlugin, type Plugin } from "../../pipeline/plugin.ts";

type Claim = DeepReadonly<Kinds["v1/PersistentVolumeClaim"]>;

export const STORAGE_CLASS = "storage.k8s.io/v1/StorageClass";

const FINALIZERS: { readonly [kind: string]: string } = {
  PersistentVolume: "kubernetes.io/pv-protection",
  PersistentVolumeClaim: "kubernetes.io/pvc-protection",
  VolumeAttributesClass: "kubernetes.io/vac-protection",
};

export function storageClassOf({ metadata, spec }: Claim): string | undefined {
  return metadata.annotations?.["volume.beta.kubernetes.io/storage-class"] ?? spec.storageClassName;
}

/** Adds the finalizer that delays the deletion of storage until nothing uses it. */
export function storageObjectInUseProtection(): Plugin {
  return definePlugin({
    name: "StorageObjectInUseProtection",
    match: {
      kinds: ["v1/PersistentVolume", "v1/PersistentVolumeClaim", "storage.k8s.io/v1/VolumeAttributesClass"],
      operations: ["CREATE"],
    },
    mutate({ object: { kind, metadata } }) {
      const finalizer = FINALIZERS[kind] as string;
      if (!metadata.finalizers?.includes(finalizer)) (metadata.finalizers ??= []).push(finalizer);
    },
  });
}

/** Lets a claim grow only if its StorageClass allows that. The kind's own rules refuse an unbound claim earlier. */
export function persistentVolumeClaimResize(): Plugin {
  return definePlugin({
    name: "PersistentVolumeClaimResize",
    match: { kinds: ["v1/PersistentVolumeClaim"], operations: ["UPDATE"] },
    reads: [STORAGE_CLASS],
    validate({ object, oldObject = object, cluster, deny }) {
      const size = quantityOf(object.spec.resources?.requests?.storage);
      if (size.compare(quantityOf(oldObject.spec.resources?.requests?.storage)) <= 0) return;
      const name = storageClassOf(object);
      if (!name || name !== storageClassOf(oldObject)) return deny("a claim that had no StorageClass cannot grow");
      return after(cluster.get(STORAGE_CLASS, name), (found) => {
        if (found?.allowVolumeExpansion) return;
        deny(
          `the claim cannot grow: StorageClass "${name}" ${found ? "does not set allowVolumeExpansion" : "does not exist"}`,
        );
      });
    },
  });
}
