import { equal, type JsonObject } from "../../kube/json.ts";
import { type Entry, entriesOf } from "./entries.ts";
import { haveSameContent } from "./ownership.ts";

/**
 * The `managedFields` for an update once it is mutated. If it changes nothing but their times, as when defaults undo
 * what an apply did, they are the stored ones, so that nothing is written.
 */
export function keepTimesIfUnchanged(live: JsonObject, object: JsonObject): readonly Entry[] | undefined {
  const [stored, entries] = [entriesOf(live), entriesOf(object)];
  if (entries.length === 0) return undefined;
  if (entries.length !== stored.length || entries.every(({ time }, at) => time === stored[at]?.time)) return entries;
  const backdated = entries.map((entry, at) => ({ ...entry, time: stored[at]?.time }));
  return equal(backdated, stored) && haveSameContent(live, object) ? stored : entries;
}
