import type { V1ObjectMeta } from "@kubernetes/client-node";

export const SITE = { apiVersion: "example.com/v1", kind: "Site" };

/** A page, and the host that serves it. */
export interface Site {
  apiVersion: string;
  kind: string;
  metadata: V1ObjectMeta & { name: string; namespace: string };
  spec: { page: string; host?: string; replicas?: number };
  status?: { url: string; observedGeneration: number };
}
