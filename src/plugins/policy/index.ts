import type { KubeObject } from "../../kube/objects.ts";
import { type Notice, noticeAbout, ResourceError } from "../../kube/resource-error.ts";
import { didYouMean, suggest } from "../../kube/suggest.ts";
import { remember, revisionOf } from "../../pipeline/load/compile-cache.ts";
import type { Plugin, PluginEnvironment } from "../../pipeline/plugin.ts";
import { Binding } from "./binding.ts";
import { checkVersion, inOrderOfNames, kindsAsResources } from "./loading.ts";
import { MutatingPolicy } from "./mutating.ts";
import type { Policy } from "./policy.ts";
import { MUTATING_BINDING, MUTATING_POLICY, readSpec, VALIDATING_BINDING, VALIDATING_POLICY } from "./spec.ts";
import { ValidatingPolicy } from "./validating.ts";

const COMPILERS: Record<string, (resource: KubeObject) => Policy | Binding> = {
  MutatingAdmissionPolicy: (resource) => new MutatingPolicy(resource, readSpec(MUTATING_POLICY, resource)),
  MutatingAdmissionPolicyBinding: (resource) => new Binding(resource, readSpec(MUTATING_BINDING, resource)),
  ValidatingAdmissionPolicy: (resource) => new ValidatingPolicy(resource, readSpec(VALIDATING_POLICY, resource)),
  ValidatingAdmissionPolicyBinding: (resource) => new Binding(resource, readSpec(VALIDATING_BINDING, resource)),
};

const POLICY_KINDS = ["MutatingAdmissionPolicy", "ValidatingAdmissionPolicy"];
const VERSIONS = ["v1", "v1beta1", "v1alpha1"];

/** One plugin for each bound policy, in the order of their names. Throws if any cannot be used. */
export function policyPlugins(
  resources: readonly KubeObject[],
  environment: PluginEnvironment,
  notices: Notice[],
): Plugin[] {
  return POLICY_KINDS.flatMap((kind) => {
    const policies = compileAll<Policy>(resources, kind);
    const bindings = compileAll<Binding>(resources, `${kind}Binding`);
    const pinsLabels = [...policies.values(), ...bindings.values()].some(([, { matcher }]) => matcher.selectsObjects);

    const bound = new Map<string, Binding[]>();
    for (const [resource, binding] of bindings.values()) {
      const { policyName } = binding.spec;
      bound.set(policyName, [...(bound.get(policyName) ?? []), binding]);
      if (policies.has(policyName)) continue;
      const problem = `there is no ${kind} "${policyName}"${didYouMean(suggest(policyName, policies.keys()))}`;
      notices.push(noticeAbout(resource, "spec.policyName", `${problem}, so this binding does nothing`));
    }

    return [...policies.values()].flatMap(([resource, policy]) => {
      const own = bound.get(policy.name);
      notices.push(...kindsAsResources(resource, policy.spec.matchConstraints));
      if (!own) notices.push(noticeAbout(resource, "", "no binding names this policy, so it does nothing"));
      else if (policy.expressions.usesAuthorizer && !environment.authorize) {
        throw new ResourceError(resource, "", "it uses `authorizer`, which needs a cluster or an `authorize` function");
      }
      return own ? [pluginFor(policy, own, pinsLabels)] : [];
    });
  });
}

function compileAll<T extends Policy | Binding>(
  resources: readonly KubeObject[],
  kind: string,
): Map<string, [KubeObject, T]> {
  return new Map(
    inOrderOfNames(resources, kind).map((each) => [each.metadata.name as string, [each, compile(each) as T]]),
  );
}

function compile(resource: KubeObject): Policy | Binding {
  checkVersion(resource, VERSIONS);
  return remember(revisionOf(resource), "policy", [], () => COMPILERS[resource.kind]?.(resource) as Policy | Binding);
}

function pluginFor(policy: Policy, bindings: Binding[], pinsLabels: boolean): Plugin {
  return remember(policy, "plugin", [pinsLabels, ...bindings], () => policy.toPlugin(bindings, pinsLabels));
}
