import type { KubeObject } from "../../kube/objects.ts";

export const POLICY_KINDS = ["MutatingAdmissionPolicy", "ValidatingAdmissionPolicy"];

const VERSIONS = ["v1", "v1beta1", "v1alpha1"].map((version) => `admissionregistration.k8s.io/${version}`);

/** Whether this is a policy, or the binding of one. */
export function isPolicyResource({ apiVersion, kind }: KubeObject): boolean {
  return VERSIONS.includes(apiVersion) && POLICY_KINDS.some((each) => kind === each || kind === `${each}Binding`);
}
