// A policy for Pods alone also applies to the templates of their controllers. Kyverno gets there by rewriting the text
// of the policy's expressions, and so does this: what Kyverno leaves alone, such as `object.?spec`, stays as it is.
import { selectsEverything } from "../../kube/selector.ts";
import type { MatchSpec } from "../policy/parts/spec.ts";
import type { CommonSpec, MutatingSpec, ValidatingSpec } from "./spec.ts";

/** The policy as it applies to some controllers, whose Pod template lies at `templatePath`. */
export interface Generated<Spec> {
  readonly spec: Spec;
  readonly templatePath: readonly string[];
}

interface Family {
  readonly templatePath: readonly string[];
  readonly byGroup: { readonly [group: string]: readonly string[] };
}

const FAMILIES: readonly Family[] = [
  {
    templatePath: ["spec", "template"],
    byGroup: { apps: ["daemonsets", "deployments", "replicasets", "statefulsets"], batch: ["jobs"] },
  },
  { templatePath: ["spec", "jobTemplate", "spec", "template"], byGroup: { batch: ["cronjobs"] } },
];

// A template has no namespace of its own.
const IN_VALIDATION = /(object|oldObject)\.(spec|metadata)(?!\.namespace\b)/g;
const IN_MUTATION = /\b(object|oldObject)\.(spec|metadata\.labels|metadata\.annotations)/g;

/** `rewrite` gives the spec with its expressions moved to the template. */
export function autogen<Spec extends CommonSpec>(
  spec: Spec,
  rewrite: (spec: Spec, template: string) => Spec,
): Generated<Spec>[] {
  const { matchConstraints } = spec;
  const [podRule] = matchConstraints.resourceRules;
  if (!podRule || !isForPodsAlone(matchConstraints)) return [];
  const { controllers } = spec.autogen.podControllers;

  return FAMILIES.flatMap(({ templatePath, byGroup }) => {
    const resourceRules = Object.entries(byGroup)
      .map(([group, resources]) => ({
        ...podRule,
        apiGroups: [group],
        resources: resources.filter((resource) => !controllers || controllers.includes(resource)),
      }))
      .filter(({ resources }) => resources.length > 0);
    if (resourceRules.length === 0) return [];
    const rewritten = rewrite(spec, templatePath.join("."));
    return { spec: { ...rewritten, matchConstraints: { ...matchConstraints, resourceRules } }, templatePath };
  });
}

export function rewriteValidating<Spec extends ValidatingSpec>(spec: Spec, template: string): Spec {
  return JSON.parse(JSON.stringify(spec).replace(IN_VALIDATION, `$1.${template}.$2`));
}

/** Variables and JSON Patches are not rewritten. The result of an ApplyConfiguration is moved when it is applied. */
export function rewriteMutating(spec: MutatingSpec, template: string): MutatingSpec {
  const moved = <T extends { expression: string }>(holder: T): T => ({
    ...holder,
    expression: holder.expression.replace(IN_MUTATION, `$1.${template}.$2`),
  });
  return {
    ...spec,
    matchConditions: spec.matchConditions.map(moved),
    mutations: spec.mutations.map((mutation) =>
      mutation.patchType === "JSONPatch"
        ? mutation
        : { ...mutation, applyConfiguration: moved(mutation.applyConfiguration) },
    ),
  };
}

function isForPodsAlone({ resourceRules, excludeResourceRules, objectSelector }: MatchSpec): boolean {
  const isOnly = (list: readonly string[], value: string): boolean => list.length === 1 && list[0] === value;
  const [rule, another] = resourceRules;
  if (!rule || another || excludeResourceRules.length > 0 || !selectsEverything(objectSelector)) return false;
  const { apiGroups, apiVersions, resources, resourceNames } = rule;
  return isOnly(apiGroups, "") && isOnly(apiVersions, "v1") && isOnly(resources, "pods") && resourceNames.length === 0;
}
