import { type KubeObject, kindNameOf, parseKindName } from "../../kube/objects.ts";
import type { Schemas } from "../../schema/schemas.ts";

/** One object has one key under every version of its kind. */
export function identityKey(object: KubeObject, namespace: string): string {
  return JSON.stringify([parseKindName(kindNameOf(object)).group, object.kind, namespace, object.metadata?.name]);
}

/** Where kubectl would send an object. Empty if it is cluster-scoped, or names no namespace and might be. */
export function namespaceOf({ apiVersion, kind, metadata }: KubeObject, fallback: string, schemas: Schemas): string {
  const own = typeof metadata?.namespace === "string" ? metadata.namespace : "";
  const schema = schemas.find(apiVersion, kind);
  if (!schema) return own;
  return schema.namespaced ? own || fallback : "";
}
