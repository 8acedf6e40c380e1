import { equal, type JsonObject } from "../../kube/json.ts";
import { mergeConfiguration } from "../apply-configuration.ts";
import { annotationsOf, LAST_APPLIED, lastApplied, metadataOf, recordOf, withAnnotations } from "../last-applied.ts";
import { PatchError } from "../patch-error.ts";
import { compare } from "./compare.ts";
import { conflictError } from "./conflicts.ts";
import { distinct, type Entry, entriesOf, inOrder, isSameManager, type Writer, withFields } from "./entries.ts";
import { difference, type FieldSet, union } from "./field-set.ts";
import { fieldsOf } from "./fields-of.ts";
import { type Conflict, ownable, takeOver, withEntries } from "./ownership.ts";
import { prune } from "./prune.ts";
import { emptyObject, type FieldScope, newEntry } from "./scope.ts";
import { afterUpdate } from "./update.ts";

const MAX_ANNOTATIONS_BYTES = 256 * 1024;

export interface Applier extends Writer {
  /** Takes the fields that conflict from their managers. */
  readonly force?: boolean;
}

/** The object that a server-side apply makes, with its `managedFields`. It is yet to be decoded and defaulted. */
export function serverSideApply(
  scope: FieldScope,
  live: JsonObject | undefined,
  configuration: JsonObject,
  { manager, time, force }: Applier,
): JsonObject {
  const before = withEntries(live ?? emptyObject(scope, configuration), undefined);
  checkConfiguration(scope, before, configuration);
  const entries = live ? startingEntries(scope, live, time) : [];
  const own = newEntry(scope, manager, "Apply");
  const earlier = entries.find((entry) => isSameManager(entry, own));
  const others = entries.filter((entry) => entry !== earlier);

  let object = mergeConfiguration(scope.schema, before, configuration);
  const applied = fieldsOf(scope.schema, configuration);
  const claimed = scope.resetFields ? scope.resetFields(applied) : applied;
  if (earlier) object = prune(scope, object, earlier, [...others, ...withFields(own, claimed)]);

  const { remaining, conflicts } = takeOver(scope, others, before, object);
  const isKubectl = manager === "kubectl";
  if (conflicts.length > 0 && !force) refuse(conflicts, isKubectl ? appliedByClient(scope, before) : undefined);

  const changedAt = equal(before, object) ? earlier?.time : time;
  remaining.push(...withFields({ ...own, ...(changedAt && { time: changedAt }) }, ownable(claimed)));
  return withEntries(isKubectl ? renewRecord(object, configuration) : object, inOrder(remaining));
}

function checkConfiguration(scope: FieldScope, live: JsonObject, configuration: JsonObject): void {
  if (configuration.apiVersion !== scope.apiVersion || !configuration.kind || configuration.kind !== live.kind) {
    throw new PatchError(
      400,
      `expected the configuration to have apiVersion ${scope.apiVersion}, and the object's kind`,
    );
  }
  if (Array.isArray(metadataOf(configuration).managedFields)) {
    throw new PatchError(400, "metadata.managedFields: an apply may not set it");
  }
}

/** What an object without entries holds is not free for the taking. */
function startingEntries(scope: FieldScope, live: JsonObject, time: string): readonly Entry[] {
  const stored = entriesOf(live);
  if (stored.length > 0) return distinct(stored);
  return afterUpdate(scope, [], emptyObject(scope, live), live, { manager: "before-first-apply", time });
}

function refuse(conflicts: readonly Conflict[], excused: FieldSet): void {
  const real = conflicts.map(({ owner, fields }) => ({ owner, fields: difference(fields, excused) }));
  if (real.some(({ fields }) => fields)) throw conflictError(real);
}

/** The fields that are as a client-side apply left them. kubectl takes these over without force. */
function appliedByClient({ schema, apiVersion }: FieldScope, live: JsonObject): FieldSet {
  const manifest = lastApplied(live);
  if (manifest?.apiVersion !== apiVersion) return undefined;
  const { written, removed } = compare(schema, manifest, live);
  return difference(fieldsOf(schema, manifest), union(written, removed));
}

/** Keeps the record of client-side apply current while it fits, so that a user can go back to that. */
function renewRecord(object: JsonObject, configuration: JsonObject): JsonObject {
  const { [LAST_APPLIED]: record, ...others } = annotationsOf(object);
  if (!record) return object;
  const renewed = { ...others, [LAST_APPLIED]: recordOf(configuration) };
  const fits = new TextEncoder().encode(Object.entries(renewed).flat().join("")).length <= MAX_ANNOTATIONS_BYTES;
  return withAnnotations(object, fits ? renewed : others);
}
