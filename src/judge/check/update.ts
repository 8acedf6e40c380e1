import type { JsonObject } from "../../kube/json.ts";
import { type KubeObject, kindNameOf, parseKindName } from "../../kube/objects.ts";
import { Chain } from "../../pipeline/hooks/chain.ts";
import type { Pipeline } from "../../pipeline/pipeline.ts";
import { admit } from "../../pipeline/write/admit.ts";
import type { Write } from "../judgement.ts";
import { applyTo } from "./apply.ts";

/** One object has one key under every version of its kind. */
export function identityKey({ object, namespace }: Write): string {
  return JSON.stringify([parseKindName(kindNameOf(object)).group, object.kind, namespace, object.metadata?.name]);
}

/** The UPDATE that `kubectl apply` would send for `write` after `old`: an earlier manifest, or a cluster's copy. */
export async function asUpdate(pipeline: Pipeline, write: Write, old: KubeObject): Promise<Write> {
  const isLive = Boolean(old.metadata.uid);
  const oldObject = isLive ? old : await created(pipeline, { ...write, object: old });
  // An edited export is whole, as `kubectl replace` takes it; and the fields of two versions do not merge.
  if (write.object.metadata.uid || old.apiVersion !== write.object.apiVersion) return { ...write, oldObject };
  const before = isLive ? undefined : (old as JsonObject);
  return { ...write, object: applyTo(oldObject, write.object, pipeline.environment.schemas, before), oldObject };
}

/** The old manifest may well be older than the policies, so only the server's own steps can refuse it. */
async function created(pipeline: Pipeline, { object, namespace, userInfo }: Write): Promise<KubeObject> {
  const lenient = { ...pipeline, admit: { ...pipeline.admit, validate: new Chain("validate", []) } };
  const result = await admit(lenient, { object, namespace, userInfo }, {});
  return result.allowed ? result.object : object;
}
