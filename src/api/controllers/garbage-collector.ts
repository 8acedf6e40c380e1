import type { OwnerReference } from "../../../schemas/types/meta-v1.ts";
import type { KubeObject } from "../../kube/objects.ts";
import type { KindSchema } from "../../schema/schemas.ts";
import type { Cluster } from "../cluster.ts";
import { storageKeyOf } from "../registry/traits.ts";
import type { Change } from "../storage/history.ts";
import { Account } from "./account.ts";
import { type Controller, type Key, keyIn, subjectOf } from "./controller.ts";
import type { Dependents } from "./dependents.ts";

const FOREGROUND = "foregroundDeletion";
const ORPHAN = "orphan";

/** An owner that `waits` is being deleted in the foreground: it goes once its dependents have. */
type OwnerState = "stays" | "waits" | "gone";

/** Deletes objects whose owners have gone, and does what the finalizers `orphan` and `foregroundDeletion` ask. */
export class GarbageCollector implements Controller {
  readonly #cluster: Cluster;
  readonly #dependents: Dependents;
  readonly #account: Account;

  constructor(cluster: Cluster, dependents: Dependents) {
    this.#cluster = cluster;
    this.#dependents = dependents;
    this.#account = new Account(cluster, "generic-garbage-collector");
  }

  *affectedBy(change: Change): Iterable<Key> {
    const { resource, object, previous } = change;
    if (resource === "events") return;
    const subject = subjectOf(change);
    if (object?.metadata.ownerReferences || object?.metadata.deletionTimestamp) yield keyIn(resource, subject);
    if (!object || isHeldBy(object, FOREGROUND)) {
      for (const dependent of this.#dependents.of(subject)) {
        if (dependent.resource !== "events") yield keyIn(dependent.resource, dependent.object);
      }
    }
    for (const reference of previous?.metadata.ownerReferences ?? []) {
      const key = this.#keyOf(reference, subject);
      if (key && isHeldBy(this.#find(key), FOREGROUND)) yield key;
    }
  }

  async reconcile(object: KubeObject): Promise<unknown> {
    if (isHeldBy(object, ORPHAN)) return this.#orphan(object);
    if (!object.metadata.deletionTimestamp) return this.#collect(object);
    if (!isHeldBy(object, FOREGROUND)) return;
    const isBlocked = this.#dependents
      .of(object)
      .some(({ resource, reference }) => reference.blockOwnerDeletion && resource !== "events");
    if (!isBlocked) await this.#account.removeFinalizer(object, FOREGROUND);
  }

  async #orphan(owner: KubeObject): Promise<void> {
    for (const { object } of this.#dependents.of(owner)) {
      const others = object.metadata.ownerReferences?.filter(({ uid }) => uid !== owner.metadata.uid);
      await this.#setOwners(object, others);
    }
    await this.#account.removeFinalizer(owner, ORPHAN);
  }

  async #collect(object: KubeObject): Promise<unknown> {
    const { ownerReferences: references = [], finalizers = [] } = object.metadata;
    const states = references.map((reference) => this.#stateOf(reference, object));
    const staying = references.filter((_, index) => states[index] === "stays");
    if (staying.length === references.length) return;
    if (staying.length > 0) return this.#setOwners(object, staying);

    const dependents = this.#dependents.of(object);
    if (!states.includes("waits") || dependents.length === 0) {
      return this.#account.delete(object, { propagationPolicy: policyOf(finalizers) });
    }
    // In a circle of owners, each would wait for the next.
    if (dependents.some((dependent) => isHeldBy(dependent.object, FOREGROUND))) {
      const unblocked = references.map((each) =>
        each.blockOwnerDeletion ? { ...each, blockOwnerDeletion: false } : each,
      );
      await this.#setOwners(object, unblocked);
    }
    return this.#account.delete(object, { propagationPolicy: "Foreground" });
  }

  /** An owner that cannot be looked up keeps its dependent, as in a cluster. */
  #stateOf(reference: OwnerReference, dependent: KubeObject): OwnerState {
    const key = this.#keyOf(reference, dependent);
    if (!key) return this.#dependents.hasGone(reference.uid) && !this.#kindOf(reference) ? "gone" : "stays";
    const owner = this.#find(key);
    if (owner?.metadata.uid !== reference.uid) return "gone";
    return isHeldBy(owner, FOREGROUND) ? "waits" : "stays";
  }

  /** An owner is in its dependent's namespace, or in none. */
  #keyOf(reference: OwnerReference, { metadata: { namespace = "" } }: KubeObject): Key | undefined {
    const kind = this.#kindOf(reference);
    if (!kind || (kind.namespaced && !namespace)) return undefined;
    return { resource: storageKeyOf(kind), namespace: kind.namespaced ? namespace : "", name: reference.name };
  }

  #kindOf({ apiVersion, kind }: OwnerReference): KindSchema | undefined {
    return this.#cluster.schemas.find(apiVersion, kind);
  }

  #find({ resource, namespace, name }: Key): KubeObject | undefined {
    return this.#cluster.storage.get(resource, namespace, name);
  }

  #setOwners(object: KubeObject, ownerReferences: readonly OwnerReference[] | undefined): Promise<unknown> {
    return this.#account.patch(object, { metadata: { ownerReferences } });
  }
}

function policyOf(finalizers: readonly string[]): string {
  if (finalizers.includes(ORPHAN)) return "Orphan";
  return finalizers.includes(FOREGROUND) ? "Foreground" : "Background";
}

function isHeldBy(object: KubeObject | undefined, finalizer: string): boolean {
  return Boolean(object?.metadata.deletionTimestamp && object.metadata.finalizers?.includes(finalizer));
}
