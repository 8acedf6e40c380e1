import type { KubeObject } from "./objects.ts";
import type { RequestInfo } from "./request.ts";
import type { Status } from "./status.ts";

/** What an API server posts to a webhook. */
export interface AdmissionReview {
  apiVersion: "admission.k8s.io/v1";
  kind: "AdmissionReview";
  request: Partial<RequestInfo> & { uid: string; object: KubeObject | null; oldObject: KubeObject | null };
}

export interface ReviewResponse {
  uid: string;
  allowed: boolean;
  status?: Status;
  patchType?: "JSONPatch";
  patch?: string;
  warnings?: string[];
  auditAnnotations?: Record<string, string>;
}
