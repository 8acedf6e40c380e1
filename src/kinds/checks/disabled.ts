import type { JsonObject } from "../../kube/json.ts";
import type { Gate, Gates } from "../../release/gates.ts";

/** Fields that the server silently drops while their gate is off, unless the old object already has one of them. */
export interface GatedFields<T> {
  readonly gate: Gate;
  readonly fields: readonly string[];
  /** The parts of the object that may have these fields, if it does not hold them itself. */
  holders?(object: T): readonly (object | undefined)[];
}

export function dropDisabled<T extends object | undefined>(
  table: readonly GatedFields<T>[],
  object: T,
  old: T | undefined,
  gates: Gates,
): void {
  for (const { gate, fields, holders = itself } of table) {
    if (gates[gate]) continue;
    const parts = holders(object);
    if (!hasAny(parts, fields) || (old && hasAny(holders(old), fields))) continue;
    for (const part of parts) {
      if (part) for (const field of fields) Reflect.deleteProperty(part, field);
    }
  }
}

function itself(object: object | undefined): (object | undefined)[] {
  return [object];
}

function hasAny(parts: readonly (object | undefined)[], fields: readonly string[]): boolean {
  for (const part of parts) {
    if (part) for (const field of fields) if ((part as JsonObject)[field] !== undefined) return true;
  }
  return false;
}
