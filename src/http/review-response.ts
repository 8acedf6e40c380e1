import { stringifyJson } from "../kube/json-text.ts";
import type { ReviewResponse } from "../kube/review.ts";
import { diff } from "../patch/diff.ts";
import type { Run } from "../pipeline/hooks/run.ts";
import type { Review } from "./review-request.ts";

const LONGEST_KEY = 63;

export function answerTo(review: Review, run: Run): { apiVersion: string; kind: string; response: ReviewResponse } {
  const response: ReviewResponse = { uid: review.request.uid, allowed: !run.denial };
  if (run.denial) response.status = run.denial.status;
  else if (run.object !== review.object) {
    const patch = diff(review.object, run.object);
    if (patch.length > 0) {
      response.patchType = "JSONPatch";
      response.patch = base64(stringifyJson(patch));
    }
  }
  // The API server drops a warning that holds a line break or another control character.
  if (run.warnings.length > 0) {
    response.warnings = [...new Set(run.warnings.map((text) => text.replace(/\p{Cc}+/gu, " ")))];
  }
  if (run.auditAnnotations) {
    response.auditAnnotations = Object.fromEntries(
      [...run.auditAnnotations].map(([key, text]) => [auditKey(key), text]),
    );
  }
  return { apiVersion: review.apiVersion, kind: "AdmissionReview", response };
}

/** `btoa` takes only bytes, and JSON can spell every other character in ASCII. */
function base64(json: string): string {
  return btoa(json.replace(/[^ -~]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`));
}

/** The API server puts the webhook's name before a key, and drops a key that is then no qualified name. */
function auditKey(key: string): string {
  const name = key
    .replaceAll("/", ".")
    .replace(/[^\w.-]/g, "_")
    .slice(-LONGEST_KEY);
  return name.match(/[a-z0-9](.*[a-z0-9])?/i)?.[0] ?? "note";
}
