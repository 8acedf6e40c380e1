import type { ObjectMeta } from "../../schemas/types/meta-v1.ts";
import { copy } from "../kube/json.ts";
import { pathSegmentFault } from "../kube/names.ts";
import type { ObjectHeader } from "../kube/objects.ts";
import { defineKind, type KindDefinition } from "./define-kind.ts";
import type { Strategy, Write } from "./strategy.ts";

/** What most of the newer kinds protect from a write to their status. */
export const USERS_METADATA: readonly (keyof ObjectMeta)[] = [
  "labels",
  "annotations",
  "finalizers",
  "ownerReferences",
  "deletionTimestamp",
];

/** What sets one kind's `status` subresource apart. A write to it is always an update, and cannot change the spec. */
export interface StatusDefinition<T>
  extends Partial<Pick<KindDefinition<T>, "name" | "allowsBareFinalizers" | "refusal" | "checkUpdate" | "warnings">> {
  /** The metadata that it cannot change either. */
  readonly keeps?: readonly (keyof ObjectMeta)[];
  prepare?(object: T, old: T, write: Write<T>): void;
}

export function defineStatus<T extends ObjectHeader & { spec?: unknown }>(status: StatusDefinition<T>): Strategy {
  const { keeps = [], prepare, ...rules } = status;
  return defineKind<T>({
    name: pathSegmentFault,
    checksNameOnUpdate: true,
    ...rules,
    prepare(object, write) {
      const { old } = write;
      if (!old) return;
      keepField(object, old, "spec");
      for (const field of keeps) keepField(object.metadata, old.metadata, field);
      prepare?.(object, old, write);
    },
  });
}

/** Undoes a change to one field. */
export function keepField<T>(object: T, old: T, field: keyof T): void {
  if (old[field] === undefined) delete object[field];
  else object[field] = copy(old[field]);
}
