import { distinct, type Entry, identityOf, inOrder, ownedBy, withFields } from "./entries.ts";
import { difference, type FieldSet, intersection, setOf } from "./field-set.ts";

const REPLICAS = /* @__PURE__ */ setOf("spec.replicas");

/** The `managedFields` of an object's Scale: the owners of the field at `path`, such as `spec.replicas`. */
export function entriesOfScale(parent: readonly Entry[] | undefined, path: string): Entry[] | undefined {
  const owners = distinct(parent ?? []).filter((entry) => owns(entry, setOf(path)));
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
  const claims = new Map(
    (scale ?? []).filter((entry) => owns(entry, REPLICAS)).map((entry) => [identityOf(entry), entry]),
  );
  // An updater is known by its version too, so the server takes each for a new manager, and gives it a second entry.
  const kept = distinct(parent ?? []).flatMap((entry) => {
    const isStillOwner = owns(entry, field) && claims.delete(identityOf(entry));
    return withFields(entry, isStillOwner ? ownedBy(entry) : difference(ownedBy(entry), field));
  });
  const added = [...claims.values()].map(({ time: _, ...entry }) => ({ ...entry, apiVersion, fieldsV1: field }));
  const isReplaced = (entry: Entry): boolean => entry.operation === "Apply" && claims.has(identityOf(entry));
  return inOrder([...kept.filter((entry) => !isReplaced(entry)), ...added]);
}

function owns(entry: Entry, field: FieldSet): boolean {
  return intersection(field, ownedBy(entry)) !== undefined;
}
