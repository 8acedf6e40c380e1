import type { JsonObject } from "../kube/json.ts";
import type { KindSchema } from "../schema/schemas.ts";
import { annotationsOf, LAST_APPLIED, lastApplied, recordOf, withAnnotations } from "./last-applied.ts";
import { mergePatch, withoutNulls } from "./merge-patch.ts";
import { strategicMerge } from "./strategic-merge.ts";
import { threeWayMergePatch, threeWayStrategicPatch } from "./three-way.ts";

/**
 * What the API server is left to decode after `kubectl apply` of `manifest`. That removes what only `before` has,
 * and keeps what the cluster or others filled in. With no `live` object, it is what kubectl sends to create one.
 */
export function clientSideApply(
  kind: KindSchema | undefined,
  live: JsonObject | undefined,
  manifest: JsonObject,
  before: JsonObject | undefined = live && lastApplied(live),
): JsonObject {
  const annotations = annotationsOf(manifest);
  const record = recordOf(withAnnotations(manifest, annotations));
  const wanted = withAnnotations(manifest, { ...annotations, [LAST_APPLIED]: record });
  if (!live) return record.includes(":null") ? withoutNulls(wanted) : wanted;
  if (!kind || kind.custom) return mergePatch(live, threeWayMergePatch(before ?? {}, wanted, live));
  return strategicMerge(kind.root, live, threeWayStrategicPatch(kind.root, before ?? {}, wanted, live));
}
