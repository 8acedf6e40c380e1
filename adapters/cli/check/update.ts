import { equal, getKey, isObject, type Json, type JsonObject, setKey } from "../../../src/kube/json.ts";
import { parseJson } from "../../../src/kube/json-text.ts";
import { type KubeObject, kindNameOf, parseKindName } from "../../../src/kube/objects.ts";
import { admit } from "../../../src/pipeline/admit.ts";
import { Chain } from "../../../src/pipeline/chain.ts";
import type { Pipeline } from "../../../src/pipeline/run.ts";
import type { Write } from "../judgement.ts";

const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

/** One object has one key under every version of its kind. */
export function identityKey({ object, namespace }: Write): string {
  return JSON.stringify([parseKindName(kindNameOf(object)).group, object.kind, namespace, object.metadata?.name]);
}

/**
 * The UPDATE that `kubectl apply` would send for `write` after `old`, which is an earlier manifest or a cluster's
 * copy. It keeps what the cluster filled in, such as a claim's storage class: leaving that out would be a change.
 */
export async function asUpdate(pipeline: Pipeline, write: Write, old: KubeObject): Promise<Write> {
  const isLive = Boolean(old.metadata.uid);
  const applied = isLive ? lastApplied(old) : (old as JsonObject);
  const oldObject = isLive ? old : await created(pipeline, { ...write, object: old });
  // Without a record of what was applied, nothing tells a removed field from one that the cluster added.
  if (!applied || write.object.metadata.uid || old.apiVersion !== write.object.apiVersion)
    return { ...write, oldObject };
  const isBuiltIn = pipeline.environment.schemas.find(old.apiVersion, old.kind)?.custom === false;
  const object = merge(oldObject as JsonObject, applied, write.object as JsonObject, isBuiltIn) as KubeObject;
  return { ...write, object, oldObject };
}

/** The old manifest may well be older than the policies, so only the server's own steps can refuse it. */
async function created(pipeline: Pipeline, { object, namespace, userInfo }: Write): Promise<KubeObject> {
  const lenient = { ...pipeline, admit: { ...pipeline.admit, validate: new Chain("validate", []) } };
  const result = await admit(lenient, { object, namespace, userInfo }, {});
  return result.allowed ? result.object : object;
}

function lastApplied({ metadata }: KubeObject): JsonObject | undefined {
  try {
    const applied = parseJson(metadata.annotations?.[LAST_APPLIED] ?? "");
    return isObject(applied) ? applied : undefined;
  } catch {
    return undefined;
  }
}

/** Takes the change from `applied` to `wanted`, and makes it to `live`. */
function merge(live: Json | undefined, applied: Json | undefined, wanted: Json, mergesLists: boolean): Json {
  if (Array.isArray(live) && Array.isArray(wanted)) return mergeLists(live, applied, wanted, mergesLists);
  if (!isObject(live) || !isObject(wanted)) return wanted;
  const before = isObject(applied) ? applied : {};
  const merged: JsonObject = {};
  for (const key in live) if (!Object.hasOwn(before, key)) setKey(merged, key, live[key]);
  for (const key in wanted) {
    const value = wanted[key] as Json;
    // kubectl replaces a Deployment's strategy whole, since the defaults of one type are forbidden in another.
    const isReplaced = mergesLists && key === "strategy";
    setKey(merged, key, isReplaced ? value : merge(getKey(live, key), getKey(before, key), value, mergesLists));
  }
  return merged;
}

function mergeLists(live: Json[], applied: Json | undefined, wanted: Json[], byName: boolean): Json[] {
  const before = Array.isArray(applied) ? applied : [];
  const [liveItems, appliedItems, wantedItems] = [live, before, wanted].map(itemsByName);
  if (!byName || !liveItems || !appliedItems || !wantedItems) return byName && equal(applied, wanted) ? live : wanted;
  return [
    ...[...wantedItems].map(([name, item]) => merge(liveItems.get(name), appliedItems.get(name), item, true)),
    ...[...liveItems].filter(([name]) => !wantedItems.has(name) && !appliedItems.has(name)).map(([, item]) => item),
  ];
}

/** `undefined` unless each item has a name of its own. */
function itemsByName(items: readonly Json[]): Map<unknown, Json> | undefined {
  const byName = new Map(items.map((item) => [isObject(item) ? item.name : undefined, item]));
  return byName.size === items.length && !byName.has(undefined) ? byName : undefined;
}
