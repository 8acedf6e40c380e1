import { equal } from "../../kube/json.ts";
import type { KubeObject } from "../../kube/objects.ts";
import { DEFINITIONS } from "../registry/traits.ts";
import { keyOf, type Storage } from "../storage/storage.ts";

/** Every object of a cluster at one moment, by resource. Stored objects never change, so it copies none. */
export type Snapshot = ReadonlyMap<string, readonly KubeObject[]>;

export function snapshotOf(storage: Storage): Snapshot {
  return new Map(storage.resources().map((resource) => [resource, storage.list(resource)]));
}

/** Writes the differences, as ordinary changes: resource versions go on rising, and watchers are told. */
export function restore(storage: Storage, snapshot: Snapshot): void {
  if (!(snapshot instanceof Map)) throw new Error("restore: expected what snapshot() gave, once awaited");
  // The removal of a CRD ends the watches of its objects, so it comes after theirs.
  const resources = storage.resources().sort((a, b) => Number(a === DEFINITIONS) - Number(b === DEFINITIONS));
  for (const resource of resources) {
    const saved = new Map<string, KubeObject>(
      snapshot.get(resource)?.map((object: KubeObject) => [keyOf(object), object]),
    );
    for (const object of storage.list(resource)) {
      const wanted = saved.get(keyOf(object));
      // A Service must give back its ports before another is restored to them.
      const stays =
        resource === "services" ? isSame(object, wanted) : wanted && wanted.metadata.uid === object.metadata.uid;
      if (!stays) storage.remove(resource, object);
    }
  }
  for (const [resource, objects] of snapshot as Snapshot) {
    for (const object of objects) {
      const { namespace = "", name = "" } = object.metadata;
      if (!isSame(object, storage.get(resource, namespace, name))) storage.put(resource, object);
    }
  }
}

function isSame(one: KubeObject, other: KubeObject | undefined): boolean {
  const unversioned = (object: KubeObject): object => ({
    ...object,
    metadata: { ...object.metadata, resourceVersion: "" },
  });
  return one === other || (other !== undefined && equal(unversioned(one), unversioned(other)));
}
