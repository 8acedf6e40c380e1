import type { ObjectHeader } from "../kube/objects.ts";
import { isUnchanged } from "./checks/changes.ts";

/** 1 for a new object, and else one more than the old one's. */
export function raiseGeneration(object: ObjectHeader, old: ObjectHeader | undefined): void {
  const metadata: { generation?: number } = object.metadata;
  metadata.generation = Number(old?.metadata.generation ?? 0) + 1;
}

/** For kinds that count a change before they drop the fields that they do not keep, or that count only on update. */
export function countChange<T extends ObjectHeader>(object: T, old: T | undefined, field: keyof T): void {
  if (old && !isUnchanged(object[field], old[field])) raiseGeneration(object, old);
}
