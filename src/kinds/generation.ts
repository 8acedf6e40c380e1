import type { ObjectHeader } from "../kube/objects.ts";
import { isUnchanged } from "./checks/changes.ts";
import type { Write } from "./strategy.ts";

/** 1 for a new object, and else one more than the old one's. */
export function raiseGeneration(object: ObjectHeader, old: ObjectHeader | undefined): void {
  const metadata: { generation?: number } = object.metadata;
  metadata.generation = Number(old?.metadata.generation ?? 0) + 1;
}

/** For kinds that count a change before they drop the fields that they do not keep, or that count only on update. */
export function countChange<T extends ObjectHeader>(object: T, old: T | undefined, field: keyof T): void {
  if (old && !isUnchanged(object[field], old[field])) raiseGeneration(object, old);
}

/** For kinds that compare so strictly that an empty list, which storage does not keep, is a change each time. */
export function countEmpties<T extends ObjectHeader>(
  object: T,
  { old, sent, isRewritten }: Write<T>,
  field: keyof T,
): void {
  if (old && !isRewritten && losesEmpty((sent as T | undefined)?.[field], object[field])) raiseGeneration(object, old);
}

function losesEmpty(sent: unknown, decoded: unknown): boolean {
  if (typeof sent !== "object" || sent === null) return false;
  const entries = Object.entries(sent);
  if (decoded === undefined) return entries.length === 0;
  return entries.some(([key, value]) => losesEmpty(value, Object(decoded)[key]));
}
