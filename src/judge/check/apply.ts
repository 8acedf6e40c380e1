import { getKey, isObject, type Json, type JsonObject, setKey } from "../../kube/json.ts";
import { parseJson } from "../../kube/json-text.ts";
import type { KubeObject } from "../../kube/objects.ts";
import { fieldOf, type Schema } from "../../schema/node.ts";
import type { Schemas } from "../../schema/schemas.ts";

const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";
// Helm and server-side apply leave no such record. The items of a list are then taken to be the manifest's own.
const NO_RECORD = Symbol();

type Before = Json | undefined | typeof NO_RECORD;

/**
 * What `kubectl apply` of `wanted` makes of `live`: it removes what only `before` has, and keeps what the cluster
 * filled in, such as a claim's storage class.
 */
export function applyTo(
  live: KubeObject,
  wanted: KubeObject,
  schemas: Schemas,
  before: Json | undefined = lastApplied(live),
): KubeObject {
  const kind = schemas.find(live.apiVersion, live.kind);
  // A custom resource gets a JSON merge patch, which replaces every list.
  const schema = kind?.custom ? undefined : kind?.root;
  return merge(schema, live as JsonObject, before ?? NO_RECORD, wanted as JsonObject) as KubeObject;
}

function lastApplied({ metadata }: KubeObject): Json | undefined {
  try {
    return parseJson(metadata.annotations?.[LAST_APPLIED] ?? "");
  } catch {
    return undefined;
  }
}

function merge(schema: Schema | undefined, live: Json | undefined, before: Before, wanted: Json): Json {
  if (Array.isArray(live) && Array.isArray(wanted)) return mergeLists(schema, live, before, wanted);
  if (!isObject(live) || !isObject(wanted)) return wanted;
  const applied = isObject(before) ? before : {};
  const merged: JsonObject = {};
  for (const key in live) if (!Object.hasOwn(applied, key)) setKey(merged, key, live[key]);
  for (const key in wanted) {
    const value = wanted[key];
    if (value === undefined) continue;
    // kubectl replaces a Deployment's strategy whole, since the defaults of one type are forbidden in another.
    const kept = schema && key === "strategy" ? undefined : getKey(live, key);
    setKey(merged, key, merge(fieldOf(schema, key), kept, before === NO_RECORD ? before : getKey(applied, key), value));
  }
  return merged;
}

function mergeLists(schema: Schema | undefined, live: Json[], before: Before, wanted: Json[]): Json[] {
  const key = schema?.patchMergeKey;
  if (key === undefined) return wanted;
  const lists = [live, Array.isArray(before) ? before : [], wanted];
  const [liveItems, appliedItems, wantedItems] = lists.map((items) => itemsBy(key, items));
  if (!liveItems || !appliedItems || !wantedItems) return wanted;
  const merged = [...wantedItems].map(([id, item]) =>
    merge(schema?.items, liveItems.get(id), before === NO_RECORD ? before : appliedItems.get(id), item),
  );
  const added = [...liveItems].filter(([id]) => !wantedItems.has(id) && !appliedItems.has(id));
  return before === NO_RECORD ? merged : [...merged, ...added.map(([, item]) => item)];
}

/** `undefined` unless each item has a key of its own. In a list of strings, an item is its own key. */
function itemsBy(key: string, items: readonly Json[]): Map<unknown, Json> | undefined {
  const byKey = new Map(items.map((item) => [isObject(item) ? getKey(item, key) : item, item]));
  return byKey.size === items.length && !byKey.has(undefined) ? byKey : undefined;
}
