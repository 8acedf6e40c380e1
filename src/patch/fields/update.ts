import { equal, type JsonObject } from "../../kube/json.ts";
import { metadataOf } from "../last-applied.ts";
import { PatchError } from "../patch-error.ts";
import {
  compareTexts,
  distinct,
  type Entry,
  entriesOf,
  identityOf,
  inOrder,
  isSameManager,
  ownedBy,
  readEntries,
  type Writer,
} from "./entries.ts";
import { union } from "./field-set.ts";
import { ownable, takeOver, withEntries } from "./ownership.ts";
import { emptyObject, type FieldScope, newEntry } from "./scope.ts";

const MAX_UPDATERS = 10;

/**
 * The `managedFields` of `object` after any write but an apply. It is for an object that is decoded and has its
 * defaults, but is not yet mutated: no one owns what admission adds.
 */
export function recordUpdate(
  scope: FieldScope,
  live: JsonObject | undefined,
  object: JsonObject,
  writer: Writer,
): Entry[] | undefined {
  const entries = startingEntries(scope, live, object);
  // Once an object has lost its entries, only an apply starts them again.
  if (live && entries.length === 0) return undefined;
  try {
    return inOrder(afterUpdate(scope, entries, live ?? emptyObject(scope, object), object, writer));
  } catch (error) {
    // A write never fails for the sake of its record: the server drops that instead.
    if (error instanceof PatchError) return undefined;
    throw error;
  }
}

export function afterUpdate(
  scope: FieldScope,
  entries: readonly Entry[],
  before: JsonObject,
  after: JsonObject,
  { manager, time }: Writer,
): Entry[] {
  const { written, remaining } = takeOver(
    scope,
    entries,
    withEntries(before, undefined),
    withEntries(after, undefined),
  );
  const fields = ownable(written);
  if (!fields) return capped(remaining);
  const own = newEntry(scope, manager, "Update");
  const earlier = remaining.find((entry) => isSameManager(entry, own));
  const others = remaining.filter((entry) => entry !== earlier);
  return capped([...others, { ...own, time, fieldsV1: union(earlier && ownedBy(earlier), fields) }]);
}

/** A client may set the entries, or clear them with `[]` or `[{}]`, but not through a subresource. */
function startingEntries(scope: FieldScope, live: JsonObject | undefined, object: JsonObject): readonly Entry[] {
  const [stored, given] = [entriesOf(live), metadataOf(object).managedFields];
  if (scope.subresource || equal(given, stored)) return distinct(stored);
  return equal(given, [{}]) ? [] : (readEntries(given) ?? distinct(stored));
}

/** Past the limit, the oldest updaters of each version are joined into one. */
function capped(entries: Entry[]): Entry[] {
  const updaters = entries.filter(({ operation }) => operation === "Update");
  let excess = updaters.length - MAX_UPDATERS;
  if (excess <= 0) return entries;

  updaters.sort((a, b) => compareTexts(a.time, b.time) || compareTexts(identityOf(a), identityOf(b)));
  const kept = new Map(entries.map((entry) => [identityOf(entry), entry]));
  const oldest = new Map<string, Entry>();
  for (const updater of updaters) {
    if (excess === 0) break;
    const { apiVersion, time } = updater;
    const first = oldest.get(apiVersion);
    if (!first) {
      oldest.set(apiVersion, updater);
      continue;
    }
    const joint: Entry = { manager: "ancient-changes", operation: "Update", apiVersion, time, fieldsType: "FieldsV1" };
    const earlier = kept.get(identityOf(joint)) ?? first;
    kept.delete(identityOf(earlier));
    kept.set(identityOf(joint), { ...joint, fieldsV1: union(ownedBy(earlier), ownedBy(updater)) });
    kept.delete(identityOf(updater));
    excess--;
  }
  return [...kept.values()];
}
