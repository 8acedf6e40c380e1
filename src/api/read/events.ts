import type { KubeObject } from "../../kube/objects.ts";
import type { Status } from "../../kube/status.ts";
import type { Call } from "../cluster.ts";
import { namespaceOf } from "../registry/stored.ts";
import { present } from "../registry/versions.ts";
import type { Change } from "../storage/history.ts";
import type { ListOptions } from "./options.ts";

export type WatchEvent =
  | { readonly type: "ADDED" | "MODIFIED" | "DELETED" | "BOOKMARK"; readonly object: KubeObject }
  | { readonly type: "ERROR"; readonly object: Status };

/** What a watcher sees of some changes. An object that enters its selection is added, and one that leaves is deleted. */
export async function eventsOf(
  call: Call,
  { matches }: ListOptions,
  changes: readonly Omit<Change, "resource">[],
): Promise<WatchEvent[]> {
  const namespace = namespaceOf(call);
  const selected = async (stored: KubeObject | undefined): Promise<KubeObject | undefined> => {
    if (!stored || (namespace && stored.metadata.namespace !== namespace)) return undefined;
    const object = await present(call.cluster, call.kind, stored);
    return !matches || matches(object) ? object : undefined;
  };

  const events: WatchEvent[] = [];
  for (const { object, previous, version } of changes) {
    const now = await selected(object);
    const before = now && !matches ? previous : await selected(previous);
    if (now) events.push({ type: before ? "MODIFIED" : "ADDED", object: now });
    else if (before) events.push({ type: "DELETED", object: atVersion(before, version) });
  }
  return events;
}

export function bookmark(
  { kind: { kind, apiVersion } }: Call,
  version: number,
  annotations?: Record<string, string>,
): WatchEvent {
  const metadata = { resourceVersion: String(version), ...(annotations && { annotations }) };
  return { type: "BOOKMARK", object: { kind, apiVersion, metadata } };
}

/** A deleted object carries the version of its deletion. */
export function atVersion(object: KubeObject, version: number): KubeObject {
  return { ...object, metadata: { ...object.metadata, resourceVersion: String(version) } };
}
