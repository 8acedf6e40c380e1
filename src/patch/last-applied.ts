import { isObject, type JsonObject, nestsTooDeep } from "../kube/json.ts";
import { parseJson } from "../kube/json-text.ts";
import { goJson } from "./go-json.ts";

export const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

export function metadataOf({ metadata }: JsonObject): JsonObject {
  return isObject(metadata) ? metadata : {};
}

/** Go reads annotations as text, where null is "". */
export function annotationsOf(object: JsonObject): JsonObject {
  const { annotations } = metadataOf(object);
  if (!isObject(annotations)) return {};
  return Object.fromEntries(Object.entries(annotations).map(([key, text]) => [key, text ?? ""]));
}

export function withAnnotations(object: JsonObject, annotations: JsonObject | undefined): JsonObject {
  return { ...object, metadata: { ...metadataOf(object), annotations } };
}

/** The manifest that `kubectl apply` recorded on an object, if it can be read. */
export function lastApplied(object: JsonObject): JsonObject | undefined {
  const text = annotationsOf(object)[LAST_APPLIED];
  if (typeof text !== "string") return undefined;
  try {
    const manifest = parseJson(text);
    return isObject(manifest) && !nestsTooDeep(manifest) ? manifest : undefined;
  } catch {
    return undefined;
  }
}

/** The annotation's text for a manifest. It never holds an earlier record. */
export function recordOf(manifest: JsonObject): string {
  const hasAnnotations = isObject(metadataOf(manifest).annotations);
  const annotations = hasAnnotations ? { ...annotationsOf(manifest), [LAST_APPLIED]: undefined } : undefined;
  return `${goJson(withAnnotations(manifest, annotations))}\n`;
}
