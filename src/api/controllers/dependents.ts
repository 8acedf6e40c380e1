import type { OwnerReference } from "../../../schemas/types/meta-v1.ts";
import type { KubeObject, ObjectHeader } from "../../kube/objects.ts";
import type { Change } from "../storage/history.ts";

export interface Dependent {
  readonly resource: string;
  readonly object: KubeObject;
  /** Its reference to the owner. */
  readonly reference: OwnerReference;
}

interface Family {
  /** By resource, namespace and name. */
  readonly dependents: Map<string, Dependent>;
  hasLostOwner: boolean;
}

/** The stored objects that have owners, by their owners' uids. */
export class Dependents {
  readonly #families = new Map<string, Family>();

  of(owner: ObjectHeader): Dependent[] {
    return [...(this.#families.get(owner.metadata.uid ?? "")?.dependents.values() ?? [])];
  }

  /** Whether an owner was seen to go. That is still known once its CRD has gone too. */
  hasGone(uid: string): boolean {
    return this.#families.get(uid)?.hasLostOwner ?? false;
  }

  follow({ resource, object, previous }: Change): void {
    const { uid = "", namespace, name } = ((object ?? previous) as KubeObject).metadata;
    const own = this.#families.get(uid);
    if (own) own.hasLostOwner = !object;

    const id = `${resource}/${namespace}/${name}`;
    const references = object?.metadata.ownerReferences ?? [];
    for (const reference of references) {
      const family = this.#families.get(reference.uid) ?? { dependents: new Map(), hasLostOwner: false };
      family.dependents.set(id, { resource, object: object as KubeObject, reference });
      this.#families.set(reference.uid, family);
    }
    const kept = new Set(references.map((reference) => reference.uid));
    for (const reference of previous?.metadata.ownerReferences ?? []) {
      if (kept.has(reference.uid)) continue;
      const family = this.#families.get(reference.uid);
      family?.dependents.delete(id);
      if (family?.dependents.size === 0) this.#families.delete(reference.uid);
    }
  }
}
