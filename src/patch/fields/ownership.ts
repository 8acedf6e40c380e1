import { equal, type JsonObject } from "../../kube/json.ts";
import { metadataOf } from "../last-applied.ts";
import { type Changes, compare } from "./compare.ts";
import { type Entry, ownedBy, withFields } from "./entries.ts";
import { difference, type FieldSet, intersection, setOf } from "./field-set.ts";
import { fitToSchema } from "./fields-of.ts";
import { type FieldScope, inVersion } from "./scope.ts";

/** No one owns what names an object, or what the server keeps of it. */
const UNOWNED = /* @__PURE__ */ setOf(
  "apiVersion",
  "kind",
  "metadata",
  "metadata.name",
  "metadata.namespace",
  "metadata.uid",
  "metadata.resourceVersion",
  "metadata.generation",
  "metadata.creationTimestamp",
  "metadata.selfLink",
  "metadata.managedFields",
);

export function ownable(fields: FieldSet): FieldSet {
  return difference(fields, UNOWNED);
}

export function withEntries(object: JsonObject, managedFields: Entry[] | undefined): JsonObject {
  const { managedFields: _, ...metadata } = metadataOf(object);
  return { ...object, metadata: managedFields ? { ...metadata, managedFields } : metadata };
}

/** Whether two objects differ in nothing but their `managedFields`. */
export function haveSameContent(one: object, other: object): boolean {
  return equal(withEntries(one as JsonObject, undefined), withEntries(other as JsonObject, undefined));
}

/** A manager, and those of its fields that a write changes. */
export interface Conflict {
  readonly owner: Entry;
  readonly fields: FieldSet;
}

export interface Takeover {
  /** What the write changes, in the version in which it was made. */
  readonly written: FieldSet;
  /** The entries, without what the write changes or removes. */
  readonly remaining: Entry[];
  readonly conflicts: Conflict[];
}

/** What a write from `before` to `after` does to the managers of an object. */
export function takeOver(
  scope: FieldScope,
  entries: readonly Entry[],
  before: JsonObject,
  after: JsonObject,
): Takeover {
  const changesByVersion = new Map<string, Changes | undefined>();
  const changesIn = (apiVersion: string): Changes | undefined => {
    const version = scope.convert ? apiVersion : scope.apiVersion;
    if (!changesByVersion.has(version)) changesByVersion.set(version, changesOf(scope, before, after, version));
    return changesByVersion.get(version);
  };

  const conflicts: Conflict[] = [];
  const remaining = entries.flatMap((owner) => {
    const changes = changesIn(owner.apiVersion);
    if (!changes) return [];
    const owned = owner.apiVersion === scope.apiVersion ? fitToSchema(scope.schema, ownedBy(owner)) : ownedBy(owner);
    const fields = intersection(changes.written, owned);
    if (fields) conflicts.push({ owner, fields });
    return withFields(owner, difference(difference(owned, fields), changes.removed));
  });
  return { written: changesIn(scope.apiVersion)?.written, remaining, conflicts };
}

function changesOf(scope: FieldScope, before: JsonObject, after: JsonObject, apiVersion: string): Changes | undefined {
  const isOwnVersion = apiVersion === scope.apiVersion;
  const view = (object: JsonObject) =>
    isOwnVersion ? { schema: scope.schema, object } : inVersion(scope, object, apiVersion);
  const [old, current] = [view(before), view(after)];
  if (!old || !current) return undefined;
  const { written, removed } = compare(old.schema, old.object, current.object);
  // The server knows what an endpoint of a custom resource resets only in that endpoint's version.
  const resetFields = isOwnVersion || !scope.schema.source ? scope.resetFields : undefined;
  return resetFields ? { written: resetFields(written), removed: resetFields(removed) } : { written, removed };
}
