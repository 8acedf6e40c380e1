import { after } from "../../kube/awaitable.ts";
import type { DeepReadonly } from "../../kube/json.ts";
import type { ObjectHeader } from "../../kube/objects.ts";
import { definePlugin, type Plugin } from "../../pipeline/plugin.ts";
import { STORAGE_CLASS, storageClassOf } from "./storage.ts";

const INGRESS_CLASS = "networking.k8s.io/v1/IngressClass";
const STORAGE_MARKS = [
  "storageclass.kubernetes.io/is-default-class",
  "storageclass.beta.kubernetes.io/is-default-class",
];
const INGRESS_MARKS = ["ingressclass.kubernetes.io/is-default-class"];

/** Gives the default StorageClass to a claim that names none. An empty name asks for no class. */
export function defaultStorageClass(): Plugin {
  return definePlugin({
    name: "DefaultStorageClass",
    match: { kinds: ["v1/PersistentVolumeClaim"], operations: ["CREATE"] },
    reads: [STORAGE_CLASS],
    mutate({ object, cluster }) {
      if (storageClassOf(object) !== undefined) return;
      return after(cluster.list(STORAGE_CLASS), (classes) => {
        const name = defaultAmong(classes, STORAGE_MARKS);
        if (name) object.spec.storageClassName = name;
      });
    },
  });
}

/** Gives the default IngressClass to an Ingress that names none. */
export function defaultIngressClass(): Plugin {
  return definePlugin({
    name: "DefaultIngressClass",
    match: { kinds: ["networking.k8s.io/v1/Ingress"], operations: ["CREATE"] },
    reads: [INGRESS_CLASS],
    mutate({ object: { metadata, spec }, cluster }) {
      if ((spec.ingressClassName ?? metadata.annotations?.["kubernetes.io/ingress.class"]) !== undefined) return;
      return after(cluster.list(INGRESS_CLASS), (classes) => {
        const name = defaultAmong(classes, INGRESS_MARKS);
        if (name) spec.ingressClassName = name;
      });
    },
  });
}

/** The newest class that has one of the annotations. `classes` is sorted by name, which settles a tie. */
function defaultAmong(classes: readonly DeepReadonly<ObjectHeader>[], marks: readonly string[]): string | undefined {
  let newest: DeepReadonly<ObjectHeader["metadata"]> | undefined;
  for (const { metadata } of classes) {
    if (!marks.some((mark) => metadata.annotations?.[mark] === "true")) continue;
    if (!newest || (metadata.creationTimestamp ?? "") > (newest.creationTimestamp ?? "")) newest = metadata;
  }
  return newest?.name;
}
