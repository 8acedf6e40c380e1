import { type Entry, identityOf, inOrder, ownedBy, withFields } from "./entries.ts";
import { difference, type FieldSet, intersection, setOf } from "./field-set.ts";

const REPLICAS = /* @__PURE__ */ setOf("spec.replicas");

/** The `managedFields` of an object's Scale: the owners of the field at `path`, such as `spec.replicas`. */
export function entriesOfScale(parent: readonly Entry[] | undefined, path: string): Entry[] | undefined {
  const owners = (parent ?? []).filter((entry) => owns(entry, setOf(path)));
  return inOrder(owners.map((entry) => ({ ...entry, apiVersion: "autoscaling/v1", fieldsV1: REPLICAS })));
}

/** The `managedFields` of an object after a write to its Scale, which left that with the entries `scale`. */
export function entriesFromScale(
  parent: readonly Entry[] | undefined,
  scale: readonly Entry[] | undefined,
  apiVersion: string,
  path: string,
): Entry[] | undefined {
  const field = setOf(path);
  // An updater is known by its version too, which on a Scale is always the same.
  const nameOf = (entry: Entry): string => identityOf({ ...entry, apiVersion: "autoscaling/v1" });
  const claims = new Map((scale ?? []).filter((entry) => owns(entry, REPLICAS)).map((entry) => [nameOf(entry), entry]));
  const kept = (parent ?? []).flatMap((entry) => {
    const isStillOwner = owns(entry, field) && claims.delete(nameOf(entry));
    return withFields(entry, isStillOwner ? ownedBy(entry) : difference(ownedBy(entry), field));
  });
  const added = [...claims.values()].map(({ time: _, ...entry }) => ({ ...entry, apiVersion, fieldsV1: field }));
  return inOrder([...new Map([...kept, ...added].map((entry) => [identityOf(entry), entry])).values()]);
}

function owns(entry: Entry, field: FieldSet): boolean {
  return intersection(field, ownedBy(entry)) !== undefined;
}
