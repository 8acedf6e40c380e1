import { isObject, MAX_DEPTH, nestsTooDeep } from "../../kube/json.ts";
import type { KubeObject } from "../../kube/objects.ts";
import { ResourceError } from "../../kube/resource-error.ts";

/** The objects among `resources`, with any List unwrapped. */
export function flatten(resources: readonly object[], objects: KubeObject[] = []): KubeObject[] {
  if (!Array.isArray(resources)) throw new Error("resources: expected a list of Kubernetes objects");
  for (const [index, resource] of (resources as unknown[]).entries()) {
    if (!isObject(resource)) throw new Error(`resources[${index}]: expected a Kubernetes object`);
    const { apiVersion, kind, metadata, items } = resource;
    if (typeof apiVersion !== "string" || typeof kind !== "string") {
      throw new ResourceError(resource, "", "apiVersion and kind must be set");
    }
    if (Array.isArray(items) && kind.endsWith("List")) {
      flatten(items as object[], objects);
      continue;
    }
    if (!isObject(metadata) || typeof metadata.name !== "string")
      throw new ResourceError(resource, "metadata.name", "must be set");
    if (!isDefinition(resource as KubeObject) && nestsTooDeep(resource)) {
      throw new ResourceError(resource, "", `nests more than ${MAX_DEPTH} levels deep`);
    }
    objects.push(resource as KubeObject);
  }
  return objects;
}

export function isDefinition({ apiVersion, kind }: KubeObject): boolean {
  return kind === "CustomResourceDefinition" && apiVersion.startsWith("apiextensions.k8s.io/");
}
