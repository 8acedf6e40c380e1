import { copy, equal } from "../../kube/json.ts";
import type { KubeObject } from "../../kube/objects.ts";
import { type Notice, noticeAbout, ResourceError } from "../../kube/resource-error.ts";
import { didYouMean, suggest } from "../../kube/suggest.ts";
import type { Environment, Plugin } from "../../pipeline/plugin.ts";
import { Binding } from "./binding.ts";
import { POLICY_KINDS } from "./kinds.ts";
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

// Clusters that are given the same objects share what is compiled from them.
const compiledForms = new WeakMap<object, { spec: unknown; compiled: Policy | Binding }>();
const lastPlugins = new WeakMap<Policy, { bindings: Binding[]; pinsLabels: boolean; plugin: Plugin }>();

/** One plugin for each bound policy, in the order of their names. Throws if any cannot be used. */
export function policyPlugins(resources: readonly KubeObject[], environment: Environment, notices: Notice[]): Plugin[] {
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
      notices.push(...kindsAsResources(resource, policy));
      if (!own) notices.push(noticeAbout(resource, "", "no binding names this policy, so it does nothing"));
      else if (policy.usesAuthorizer && !environment.authorize) {
        throw new ResourceError(resource, "", "it uses `authorizer`, which needs a cluster or an `authorize` function");
      }
      return own ? [pluginFor(policy, own, pinsLabels)] : [];
    });
  });
}

/** The API server takes such a rule too, and never matches it. */
function kindsAsResources(resource: KubeObject, { spec }: Policy): Notice[] {
  return spec.matchConstraints.resourceRules.flatMap(({ resources }, index) =>
    resources
      .filter((name) => /^[A-Z]/.test(name))
      .map((name) =>
        noticeAbout(
          resource,
          `spec.matchConstraints.resourceRules[${index}].resources`,
          `"${name}" matches nothing: write the resource, in the plural and in lower case`,
        ),
      ),
  );
}

/** Of two with one name the later stands, as after `kubectl apply`. */
function compileAll<T extends Policy | Binding>(
  resources: readonly KubeObject[],
  kind: string,
): Map<string, [KubeObject, T]> {
  const byName = new Map(
    resources.filter((each) => each.kind === kind).map((each) => [each.metadata.name as string, each]),
  );
  const sorted = [...byName].sort(([a], [b]) => (a < b ? -1 : 1));
  return new Map(sorted.map(([name, resource]) => [name, [resource, compile(resource) as T]]));
}

function compile(resource: KubeObject): Policy | Binding {
  const known = compiledForms.get(resource);
  if (known && known.compiled.name === resource.metadata.name && equal(known.spec, resource.spec)) {
    return known.compiled;
  }
  const compiled = COMPILERS[resource.kind]?.(resource) as Policy | Binding;
  compiledForms.set(resource, { spec: copy(resource.spec), compiled });
  return compiled;
}

function pluginFor(policy: Policy, bindings: Binding[], pinsLabels: boolean): Plugin {
  const last = lastPlugins.get(policy);
  const isSame = last?.bindings.length === bindings.length && last.bindings.every((each, i) => each === bindings[i]);
  if (isSame && last.pinsLabels === pinsLabels) return last.plugin;
  const plugin = policy.toPlugin(bindings, pinsLabels);
  lastPlugins.set(policy, { bindings, pinsLabels, plugin });
  return plugin;
}
