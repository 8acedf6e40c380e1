import type { JsonObject } from "./json.ts";
import type { GroupVersionKind, GroupVersionResource, KubeObject } from "./objects.ts";
import type { Status } from "./status.ts";

export type Operation = "CREATE" | "UPDATE" | "DELETE" | "CONNECT";

export type FieldValidation = "Strict" | "Warn" | "Ignore";

export interface UserInfo {
  readonly username?: string;
  readonly uid?: string;
  readonly groups?: readonly string[];
  readonly extra?: { readonly [key: string]: readonly string[] };
}

/** An AdmissionRequest without its objects. */
export interface RequestInfo {
  readonly uid: string;
  readonly operation: Operation;
  readonly kind: GroupVersionKind;
  readonly resource: GroupVersionResource;
  /** Empty for the resource itself. */
  readonly subResource: string;
  /** What the client asked for, before the API server converted it to the version that the webhook registered. */
  readonly requestKind: GroupVersionKind;
  readonly requestResource: GroupVersionResource;
  readonly requestSubResource: string;
  /** Empty while mutating an object that has only a `generateName`. */
  readonly name: string;
  /** Empty for a cluster-scoped object, except that a Namespace gives its own name. */
  readonly namespace: string;
  readonly userInfo: UserInfo;
  readonly dryRun: boolean;
  readonly options: JsonObject | undefined;
}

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
