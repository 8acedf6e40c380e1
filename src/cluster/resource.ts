import { deepFreeze } from "../kube/json.ts";
import type { KubeObject } from "../kube/objects.ts";

/** Where an API server keeps one kind. */
export interface Resource {
  readonly apiVersion: string;
  readonly kind: string;
  /** The plural that URLs and RBAC use, such as `deployments`. */
  readonly name: string;
  readonly namespaced: boolean;
  readonly verbs: readonly string[];
}

/** Escaping is not enough: URLs resolve `..`, and the API server splits a path after it has decoded `%2F`. */
export function isPathSegment(name: string): boolean {
  return !/^\.{0,2}$|[/%\p{Surrogate}]/u.test(name);
}

export function groupVersionPath(apiVersion: string): string {
  return `/${apiVersion.includes("/") ? "apis" : "api"}/${joinSegments(apiVersion.split("/"))}`;
}

/** The path of one object, or of a collection. `namespace` is ignored for a cluster-scoped kind; "" means all. */
export function resourcePath(resource: Resource, namespace: string, name?: string): string {
  const scope = resource.namespaced && namespace ? ["namespaces", namespace] : [];
  const segments = [...scope, resource.name, ...(name === undefined ? [] : [name])];
  return `${groupVersionPath(resource.apiVersion)}/${joinSegments(segments)}`;
}

function joinSegments(segments: readonly string[]): string {
  const bad = segments.find((segment) => !isPathSegment(segment));
  if (bad !== undefined) throw new Error(`${JSON.stringify(bad)} cannot be a name in the Kubernetes API`);
  return segments.map(encodeURIComponent).join("/");
}

/** Makes an object fit to keep and share. A list's items lack their type, and managedFields can be half of the size. */
export function tidy({ apiVersion, kind }: Resource, object: KubeObject): KubeObject {
  const { managedFields: _, ...metadata } = object.metadata;
  return deepFreeze({ ...object, apiVersion, kind, metadata });
}
