// Each engine's code is imported when its kinds first appear, since parsing code is most of a start.
import type { KubeObject } from "../kube/objects.ts";
import { UnsupportedError } from "../kube/resource-error.ts";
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

export const kyverno: Engine = {
  kinds: [
    "policies.kyverno.io/ImageValidatingPolicy",
    "policies.kyverno.io/MutatingPolicy",
    "policies.kyverno.io/NamespacedImageValidatingPolicy",
    "policies.kyverno.io/NamespacedMutatingPolicy",
    "policies.kyverno.io/NamespacedValidatingPolicy",
    "policies.kyverno.io/PolicyException",
    "policies.kyverno.io/ValidatingPolicy",
    "kyverno.io/GlobalContextEntry",
  ],
  compile: async (...args) => (await import("./kyverno/index.ts")).kyvernoPlugins(...args),
};

export const gatekeeper: Engine = {
  kinds: ["config.gatekeeper.sh/Config", "constraints.gatekeeper.sh/*", "templates.gatekeeper.sh/ConstraintTemplate"],
  compile: async (...args) => (await import("./gatekeeper/index.ts")).gatekeeperPlugins(...args),
};

/** For policies that Postern does not run. Taken for data, they would admit everything. */
function refusing(remedy: string, kinds: readonly string[]): Engine {
  return {
    kinds,
    compile([first]) {
      const { apiVersion, kind } = first as KubeObject;
      throw new UnsupportedError(
        first as KubeObject,
        "",
        `Postern cannot enforce a ${kind} of ${apiVersion}: ${remedy}`,
      );
    },
  };
}

const REFUSALS: readonly Engine[] = [
  refusing("move it to a ValidatingPolicy, MutatingPolicy or PolicyException of policies.kyverno.io, which use CEL", [
    "kyverno.io/ClusterPolicy",
    "kyverno.io/Policy",
    "kyverno.io/PolicyException",
  ]),
  refusing("it only judges and changes the object of a request, so keep this one in Kyverno", [
    "json.kyverno.io/ValidatingPolicy",
    "kyverno.io/CleanupPolicy",
    "kyverno.io/ClusterCleanupPolicy",
    "policies.kyverno.io/*",
  ]),
  refusing("rewrite it as a ValidatingAdmissionPolicy, a MutatingAdmissionPolicy or a plugin", [
    "expansion.gatekeeper.sh/ExpansionTemplate",
    "mutations.gatekeeper.sh/*",
    "policies.kubewarden.io/AdmissionPolicy",
    "policies.kubewarden.io/AdmissionPolicyGroup",
    "policies.kubewarden.io/ClusterAdmissionPolicy",
    "policies.kubewarden.io/ClusterAdmissionPolicyGroup",
    "policy.jspolicy.com/JsPolicy",
    "policy.sigstore.dev/ClusterImagePolicy",
    "templates.gatekeeper.sh/*",
  ]),
];

/** In the order in which their policies run. The first that names a kind takes it. */
export function enginesWith(others: readonly Engine[]): Engine[] {
  return [admissionPolicies, ...others, ...REFUSALS];
}

export const ENGINES: readonly Engine[] = /* @__PURE__ */ enginesWith([kyverno, gatekeeper]);

/** Whether this is a policy of any project, or a part of one such as a binding. It may be one that cannot be run. */
export function isPolicyResource(resource: Pick<KubeObject, "apiVersion" | "kind">): boolean {
  return engineAmong(ENGINES, resource) !== undefined;
}
