import { stringifyJson, unicodeEscape } from "../kube/json-text.ts";
import type { ReviewResponse } from "../kube/request.ts";
import type { AdmitResult } from "../pipeline/result.ts";
import type { Review } from "./review-request.ts";

const LONGEST_KEY = 63;

export function answerTo(
  review: Review,
  result: AdmitResult,
): { apiVersion: string; kind: string; response: ReviewResponse } {
  const response: ReviewResponse = { uid: review.request.uid, allowed: result.allowed };
  if (!result.allowed) response.status = result.status;
  else if (result.patch.length > 0) {
    response.patchType = "JSONPatch";
    response.patch = base64(stringifyJson(result.patch));
  }
  if (result.warnings.length > 0) response.warnings = result.warnings;
  const annotations = Object.entries(result.auditAnnotations);
  if (annotations.length > 0) {
    response.auditAnnotations = Object.fromEntries(annotations.map(([key, text]) => [auditKey(key), text]));
  }
  return { apiVersion: review.apiVersion, kind: "AdmissionReview", response };
}

/** `btoa` takes only bytes, and JSON can spell every other character in ASCII. */
function base64(json: string): string {
  return btoa(json.replace(/[^ -~]/g, unicodeEscape));
}

/** The API server puts the webhook's name before a key, and drops a key that is then no qualified name. */
function auditKey(key: string): string {
  const name = key
    .replaceAll("/", ".")
    .replace(/[^\w.-]/g, "_")
    .slice(-LONGEST_KEY);
  return name.match(/[a-z0-9](.*[a-z0-9])?/i)?.[0] ?? "note";
}
