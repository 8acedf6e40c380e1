// Each engine's code is imported when its kinds first appear, since parsing code is most of a start.
import type { KubeObject } from "../kube/objects.ts";
import { ResourceError } from "../kube/resource-error.ts";
import { type Engine, engineAmong } from "../pipeline/engine.ts";

const admissionPolicies: Engine = {
  kinds: [
    "admissionregistration.k8s.io/MutatingAdmissionPolicy",
    "admissionregistration.k8s.io/MutatingAdmissionPolicyBinding",
    "admissionregistration.k8s.io/ValidatingAdmissionPolicy",
    "admissionregistration.k8s.io/ValidatingAdmissionPolicyBinding",
  ],
  compile: async (...args) => (await import("./policy/index.ts")).policyPlugins(...args),
};

/** Other projects' policies. Taken for data, they would admit everything. */
const foreignPolicies: Engine = {
  kinds: [
    "constraints.gatekeeper.sh/*",
    "expansion.gatekeeper.sh/ExpansionTemplate",
    "json.kyverno.io/ValidatingPolicy",
    "kyverno.io/CleanupPolicy",
    "kyverno.io/ClusterCleanupPolicy",
    "kyverno.io/ClusterPolicy",
    "kyverno.io/Policy",
    "kyverno.io/PolicyException",
    "mutations.gatekeeper.sh/*",
    "policies.kubewarden.io/AdmissionPolicy",
    "policies.kubewarden.io/AdmissionPolicyGroup",
    "policies.kubewarden.io/ClusterAdmissionPolicy",
    "policies.kubewarden.io/ClusterAdmissionPolicyGroup",
    "policies.kyverno.io/*",
    "policy.jspolicy.com/JsPolicy",
    "policy.sigstore.dev/ClusterImagePolicy",
    "templates.gatekeeper.sh/*",
  ],
  compile([first]) {
    const { apiVersion, kind } = first as KubeObject;
    const remedy = "rewrite it as a ValidatingAdmissionPolicy, a MutatingAdmissionPolicy or a plugin";
    throw new ResourceError(first as KubeObject, "", `Postern cannot enforce a ${kind} of ${apiVersion}: ${remedy}`);
  },
};

/** In the order in which their policies run. The first that names a kind takes it. */
export const ENGINES: readonly Engine[] = [admissionPolicies, foreignPolicies];

/** Whether this is a policy of any project, or a part of one such as a binding. It may be one that cannot be run. */
export function isPolicyResource(resource: Pick<KubeObject, "apiVersion" | "kind">): boolean {
  return engineAmong(ENGINES, resource) !== undefined;
}
