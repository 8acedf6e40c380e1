import type { ObjectHeader } from "../kube/objects.ts";
import { isUnchanged } from "./checks/changes.ts";

/** For kinds that count a change before they drop the fields that they do not keep, or that count only on update. */
export function countChange<T extends ObjectHeader>(object: T, old: T | undefined, field: keyof T): void {
  if (!old || isUnchanged(object[field], old[field])) return;
  const metadata: { generation?: number } = object.metadata;
  metadata.generation = Number(old.metadata.generation ?? 0) + 1;
}
