import type { ObjectMeta, OwnerReference } from "../../../schemas/types/meta-v1.ts";

/** Drops each owner reference that repeats an earlier one in every field, and says whether there was one. */
export function dropRepeatedOwners(metadata: ObjectMeta): boolean {
  const owners = metadata.ownerReferences;
  if (!owners || owners.length < 2) return false;
  const distinct = new Map(owners.map((owner) => [identityOf(owner), owner]));
  metadata.ownerReferences = [...distinct.values()];
  return distinct.size < owners.length;
}

function identityOf({ apiVersion, kind, name, uid, controller, blockOwnerDeletion }: OwnerReference): string {
  return JSON.stringify([apiVersion, kind, name, uid, controller, blockOwnerDeletion]);
}
