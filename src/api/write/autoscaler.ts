// The API server reads an autoscaling/v1 object into the newer form at once, but the pipeline keeps it as it was sent,
// with annotations that stand in for the newer fields. These make up for that.
import { toAutoscalerV1, toAutoscalerV2, V2_ANNOTATIONS } from "../../kinds/autoscaling/versions.ts";
import type { JsonObject } from "../../kube/json.ts";
import type { KubeObject } from "../../kube/objects.ts";
import { annotationsOf, withAnnotations } from "../../patch/last-applied.ts";

const READINGS = `${V2_ANNOTATIONS}current-metrics`;

/** What a manager's change is read from: an object whose annotations say all that its fields do. */
export function withStandIns(object: KubeObject): KubeObject {
  return isOlder(object) ? toAutoscalerV1(toAutoscalerV2(object)) : object;
}

/** Readings that only preparation put in an annotation would be stored with a value of 0 that nobody measured. */
export function withSentReadings(admitted: KubeObject, sent: JsonObject): KubeObject {
  if (!isOlder(admitted) || annotationsOf(sent)[READINGS]) return admitted;
  const { [READINGS]: _, ...others } = annotationsOf(admitted as JsonObject);
  return withAnnotations(admitted as JsonObject, others) as KubeObject;
}

function isOlder({ apiVersion, kind }: KubeObject): boolean {
  return apiVersion === "autoscaling/v1" && kind === "HorizontalPodAutoscaler";
}
