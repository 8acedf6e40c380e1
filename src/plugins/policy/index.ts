import type { KubeObject } from "../../kube/objects.ts";
import type { Notice } from "../../kube/resource-error.ts";
import type { Environment, Plugin } from "../../pipeline/plugin.ts";

export function isPolicyResource({ apiVersion, kind }: KubeObject): boolean {
  return (
    apiVersion.startsWith("admissionregistration.k8s.io/") &&
    /^(Validating|Mutating)AdmissionPolicy(Binding)?$/.test(kind)
  );
}

export function policyPlugins(
  resources: readonly KubeObject[],
  _environment: Environment,
  _notices: Notice[],
): Plugin[] {
  if (resources.length > 0) throw new Error("admission policies are not supported");
  return [];
}
