import type { JsonObject } from "../../kube/json.ts";
import type { Gate, Gates } from "../../release/gates.ts";

/** Fields that the server silently drops while their gate is off, unless the old object already has one of them. */
export interface GatedFields<T> {
  readonly gate: Gate;
  readonly fields: readonly string[];
  /** The parts of the object that may have these fields. */
  holders(object: T): readonly (object | undefined)[];
}

export function dropDisabled<T>(table: readonly GatedFields<T>[], object: T, old: T | undefined, gates: Gates): void {
  for (const { gate, fields, holders } of table) {
    if (gates[gate]) continue;
    const parts = holders(object);
    if (!hasAny(parts, fields) || (old && hasAny(holders(old), fields))) continue;
    for (const part of parts) {
      if (part) for (const field of fields) Reflect.deleteProperty(part, field);
    }
  }
}

function hasAny(parts: readonly (object | undefined)[], fields: readonly string[]): boolean {
  for (const part of parts) {
    for (const field of fields) if ((part as JsonObject | undefined)?.[field] !== undefined) return true;
  }
  return false;
}
