import type { Cause } from "../../kube/field-errors.ts";
import type { KubeObject } from "../../kube/objects.ts";
import { type Notice, noticeAbout, ResourceError } from "../../kube/resource-error.ts";
import { didYouMean, suggest } from "../../kube/suggest.ts";
import { remember, revisionOf } from "../../pipeline/load/compile-cache.ts";
import type { Plugin, PluginEnvironment } from "../../pipeline/plugin.ts";
import { Binding } from "./binding.ts";
import { MutatingPolicy } from "./mutating.ts";
import { checkVersion, inOrderOfNames, kindsAsResources } from "./parts/loading.ts";
import type { Policy } from "./policy.ts";
import { MUTATING_BINDING, MUTATING_POLICY, readOwnSpec, VALIDATING_BINDING, VALIDATING_POLICY } from "./spec.ts";
import { ValidatingPolicy } from "./validating.ts";

const COMPILERS: Record<string, (resource: KubeObject, blemishes: Cause[]) => Policy | Binding> = {
  MutatingAdmissionPolicy: (resource, blemishes) =>
    new MutatingPolicy(resource, readOwnSpec(MUTATING_POLICY, resource, blemishes)),
  MutatingAdmissionPolicyBinding: (resource, blemishes) =>
    new Binding(resource, readOwnSpec(MUTATING_BINDING, resource, blemishes)),
  ValidatingAdmissionPolicy: (resource, blemishes) =>
    new ValidatingPolicy(resource, readOwnSpec(VALIDATING_POLICY, resource, blemishes)),
  ValidatingAdmissionPolicyBinding: (resource, blemishes) =>
    new Binding(resource, readOwnSpec(VALIDATING_BINDING, resource, blemishes)),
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
    const policies = compileAll<Policy>(resources, kind, notices);
    const bindings = compileAll<Binding>(resources, `${kind}Binding`, notices);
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
  notices: Notice[],
): Map<string, [KubeObject, T]> {
  return new Map(
    inOrderOfNames(resources, kind).map((each) => [each.metadata.name as string, [each, compile(each, notices) as T]]),
  );
}

function compile(resource: KubeObject, notices: Notice[]): Policy | Binding {
  checkVersion(resource, VERSIONS);
  const { compiled, blemishes } = remember(revisionOf(resource), "policy", [], () => {
    const found: Cause[] = [];
    return { compiled: COMPILERS[resource.kind]?.(resource, found) as Policy | Binding, blemishes: found };
  });
  for (const { field = "", message } of blemishes) {
    notices.push(noticeAbout(resource, field, `an API server would refuse this, though Postern runs it: ${message}`));
  }
  return compiled;
}

function pluginFor(policy: Policy, bindings: Binding[], pinsLabels: boolean): Plugin {
  return remember(policy, "plugin", [pinsLabels, ...bindings], () => policy.toPlugin(bindings, pinsLabels));
}
