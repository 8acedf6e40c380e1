import { equal, getKey, isObject, type Json, type JsonObject } from "../../kube/json.ts";
import { fieldOf, type Schema } from "../../schema/node.ts";
import { isKeyed, isWhole, OPEN } from "../structure.ts";
import { type FieldSet, LEAF, NodeBuilder } from "./field-set.ts";
import { fieldStep, itemsByStep } from "./steps.ts";

export interface Changes {
  /** What was added or given another value. */
  readonly written: FieldSet;
  readonly removed: FieldSet;
}

const NONE: Changes = { written: undefined, removed: undefined };
const WRITTEN: Changes = { written: LEAF, removed: undefined };
const NO_FIELDS: JsonObject = {};

/** The fields in which two objects differ. */
export function compare(schema: Schema, before: JsonObject, after: JsonObject): Changes {
  return ofObjects(schema, before, after, new ChangesBuilder(false));
}

class ChangesBuilder {
  readonly #written: NodeBuilder;
  readonly #removed = new NodeBuilder(false);

  constructor(isWritten: boolean) {
    this.#written = new NodeBuilder(isWritten);
  }

  add(step: string, { written, removed }: Changes): void {
    this.#written.add(step, written);
    this.#removed.add(step, removed);
  }

  build(): Changes {
    const [written, removed] = [this.#written.build(), this.#removed.build()];
    return written || removed ? { written, removed } : NONE;
  }
}

function ofValues(schema: Schema, before: Json | undefined, after: Json | undefined): Changes {
  if (before === after) return NONE;
  if (before === undefined) return { written: allOf(schema, after as Json), removed: undefined };
  if (after === undefined) return { written: undefined, removed: allOf(schema, before) };
  const hadParts = isDivided(schema, before);
  if (!hadParts && !isDivided(schema, after)) return equal(before, after) ? NONE : WRITTEN;

  const isWritten = !(hadParts ? onlyPartsDiffer(schema, before, after) : onlyPartsDiffer(schema, after, before));
  const changes = new ChangesBuilder(isWritten);
  if (isKeyed(schema)) return ofLists(schema, asList(before), asList(after), changes);
  return ofObjects(schema, isObject(before) ? before : NO_FIELDS, isObject(after) ? after : NO_FIELDS, changes);
}

/** A value that comes or goes, with all of its parts. */
function allOf(schema: Schema, value: Json): FieldSet {
  if (!isDivided(schema, value)) return LEAF;
  const fields = new NodeBuilder(true);
  if (Array.isArray(value)) {
    for (const [step, group] of itemsByStep(schema, value)) {
      fields.add(step, group.length > 1 ? LEAF : allOf(schema.items ?? OPEN, group[0] as Json));
    }
  } else if (!isKeyed(schema)) {
    for (const name in value as JsonObject) {
      const part = (value as JsonObject)[name];
      if (part === undefined) continue;
      fields.add(fieldStep(name), typeof part === "object" ? allOf(fieldOf(schema, name) ?? OPEN, part) : LEAF);
    }
  }
  return fields.build();
}

function ofObjects(schema: Schema, before: JsonObject, after: JsonObject, changes: ChangesBuilder): Changes {
  for (const name in after) {
    const [old, value] = [getKey(before, name), after[name]];
    if (old === value || value === undefined) continue;
    const below = ofValues(fieldOf(schema, name) ?? OPEN, old, value);
    if (below !== NONE) changes.add(fieldStep(name), below);
  }
  for (const name in before) {
    if (getKey(after, name) !== undefined) continue;
    changes.add(fieldStep(name), ofValues(fieldOf(schema, name) ?? OPEN, before[name], undefined));
  }
  return changes.build();
}

function ofLists(schema: Schema, before: Json[], after: Json[], changes: ChangesBuilder): Changes {
  // Most lists do not change, and comparing them is far cheaper than naming their items.
  if (equal(before, after)) return changes.build();
  const [oldItems, items] = [itemsByStep(schema, before), itemsByStep(schema, after)];
  const item = schema.items ?? OPEN;
  for (const [step, group] of items) changes.add(step, ofItems(item, oldItems.get(step) ?? [], group));
  for (const [step, group] of oldItems) if (!items.has(step)) changes.add(step, ofItems(item, group, []));
  return changes.build();
}

/** Items that share a key are owned together, as one value. */
function ofItems(schema: Schema, before: Json[], after: Json[]): Changes {
  if (before.length < 2 && after.length < 2) return ofValues(schema, before[0], after[0]);
  if (before.length > 1 && after.length > 1) return equal(before, after) ? NONE : WRITTEN;
  if (after.length > 1) return { written: LEAF, removed: ofValues(schema, before[0], undefined).removed };
  return { written: ofValues(schema, undefined, after[0]).written, removed: LEAF };
}

/** Whether a value has parts that are owned one by one. */
function isDivided(schema: Schema, value: Json): boolean {
  if (typeof value !== "object" || value === null) return false;
  return Array.isArray(value) ? isKeyed(schema) : !isWhole(schema);
}

/** A null stands for a container with no parts, so that it differs as a whole only from an empty one. */
function onlyPartsDiffer(schema: Schema, container: Json, other: Json): boolean {
  return other === null ? Object.keys(container as object).length > 0 : isDivided(schema, other);
}

function asList(value: Json): Json[] {
  return Array.isArray(value) ? value : [];
}
