import { isObject, MAX_DEPTH, nestsTooDeep } from "../../kube/json.ts";
import type { KubeObject } from "../../kube/objects.ts";
import { ResourceError } from "../../kube/resource-error.ts";
import { hasStrings } from "../write/admit-request.ts";

/** The objects among `resources`, with any List unwrapped. */
export function flatten(resources: readonly object[]): KubeObject[] {
  if (!Array.isArray(resources)) throw new Error("resources: expected a list of Kubernetes objects");
  return resources.flatMap((resource: unknown, index) => {
    if (!isObject(resource)) throw new Error(`resources[${index}]: expected a Kubernetes object`);
    if (!hasStrings(resource, "apiVersion", "kind")) {
      throw new ResourceError(resource, "", "apiVersion and kind must be set");
    }
    if ((resource.kind as string).endsWith("List") && Array.isArray(resource.items)) {
      return flatten(resource.items as object[]);
    }
    if (!hasStrings(resource.metadata, "name")) throw new ResourceError(resource, "metadata.name", "must be set");
    if (!isDefinition(resource as KubeObject) && nestsTooDeep(resource)) {
      throw new ResourceError(resource, "", `nests more than ${MAX_DEPTH} levels deep`);
    }
    return [resource as KubeObject];
  });
}

export function isDefinition({ apiVersion, kind }: KubeObject): boolean {
  return kind === "CustomResourceDefinition" && apiVersion.startsWith("apiextensions.k8s.io/");
}
