import { isObject, type Json, type JsonObject } from "../../kube/json.ts";
import { metadataOf } from "../last-applied.ts";
import { type FieldNode, type FieldSet, isLeaf, NodeBuilder, SELF } from "./field-set.ts";
import { canonicalStep } from "./steps.ts";

/** One of `metadata.managedFields`. */
export type Entry = {
  readonly manager?: string;
  readonly operation: "Apply" | "Update";
  readonly apiVersion: string;
  readonly time?: string;
  readonly fieldsType: "FieldsV1";
  readonly fieldsV1?: FieldNode;
  readonly subresource?: string;
};

/** Who makes a write, and when: RFC 3339 in UTC, to the second. */
export interface Writer {
  readonly manager: string;
  readonly time: string;
}

/** The entries of a stored object, which were checked when it was written. */
export function entriesOf(object: JsonObject | undefined): readonly Entry[] {
  const entries = object && metadataOf(object).managedFields;
  return Array.isArray(entries) ? (entries as Entry[]) : [];
}

export function ownedBy({ fieldsV1 }: Entry): FieldSet {
  return fieldsV1 && !isLeaf(fieldsV1) ? fieldsV1 : undefined;
}

/** The entry with other fields. It is the same entry if they are the same, and none if there are none. */
export function withFields(entry: Entry, fields: FieldSet): Entry[] {
  if (!fields) return [];
  return [fields === entry.fieldsV1 ? entry : { ...entry, fieldsV1: fields }];
}

/** An applier is one manager in all versions, and an updater another in each. */
export function identityOf({ manager = "", operation, apiVersion, subresource = "" }: Entry): string {
  return JSON.stringify([manager, operation === "Apply" ? "" : apiVersion, subresource]);
}

export function isSameManager(a: Entry, b: Entry): boolean {
  return a.manager === b.manager && identityOf(a) === identityOf(b);
}

/** Of several entries for one manager, the last counts. */
export function distinct(entries: readonly Entry[]): readonly Entry[] {
  return entries.length < 2 ? entries : [...new Map(entries.map((entry) => [identityOf(entry), entry])).values()];
}

export function compareTexts(a = "", b = ""): number {
  return a < b ? -1 : Number(a > b);
}

/** Puts entries in the server's order, as the value of `managedFields`. */
export function inOrder(entries: Entry[]): Entry[] | undefined {
  if (entries.length === 0) return undefined;
  return entries.sort(
    (a, b) =>
      compareTexts(a.operation, b.operation) ||
      compareTexts(a.time, b.time) ||
      compareTexts(a.manager, b.manager) ||
      compareTexts(a.apiVersion, b.apiVersion) ||
      compareTexts(a.subresource, b.subresource),
  );
}

/** Reads the entries that a client or a mutator wrote. If one is malformed, the server ignores them all. */
export function readEntries(given: Json | undefined): readonly Entry[] | undefined {
  if (!Array.isArray(given)) return undefined;
  try {
    return distinct(given.map(readEntry));
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

export function areValidEntries(given: unknown): boolean {
  return given === undefined || readEntries(given as Json) !== undefined;
}

function readEntry(given: Json): Entry {
  const { operation, apiVersion, fieldsType, fieldsV1 } = isObject(given) ? given : ({} as JsonObject);
  if ((operation !== "Apply" && operation !== "Update") || !apiVersion || fieldsType !== "FieldsV1") {
    throw new SyntaxError("an entry needs an operation, an apiVersion and a fieldsType");
  }
  return { ...(given as Entry), fieldsV1: readFields(fieldsV1 ?? {}, true) ?? {} };
}

function readFields(given: Json, isRoot = false): FieldSet {
  const children = given ?? {};
  if (!isObject(children)) throw new SyntaxError("a set of fields is an object");
  const steps = Object.keys(children).filter((step) => step !== SELF && canonicalStep(step));
  const fields = new NodeBuilder(!isRoot && (steps.length === 0 || SELF in children));
  for (const step of steps) fields.add(canonicalStep(step) as string, readFields(children[step] ?? null));
  return fields.build();
}
