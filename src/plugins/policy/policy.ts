import type { KubeObject } from "../../kube/objects.ts";
import type { Plugin } from "../../pipeline/plugin.ts";
import { POLICY_TRAITS } from "../../pipeline/traits.ts";
import type { Binding } from "./binding.ts";
import type { Condition } from "./parts/conditions.ts";
import { Expressions } from "./parts/expressions.ts";
import { type Matcher, matcherFor } from "./parts/matching.ts";
import type { PolicySpec } from "./spec.ts";

/** What validating and mutating policies share: what they match, their conditions and their variables. */
export abstract class Policy {
  readonly name: string;
  readonly spec: PolicySpec;
  readonly matcher: Matcher;
  readonly expressions: Expressions;
  readonly conditions: readonly Condition[];

  constructor(resource: KubeObject, spec: PolicySpec) {
    this.name = resource.metadata.name as string;
    this.spec = spec;
    this.matcher = matcherFor(spec.matchConstraints, resource, "spec.matchConstraints");
    this.expressions = new Expressions(resource, { hasParams: Boolean(spec.paramKind), takesDyn: true });
    // First, since conditions cannot use variables.
    this.conditions = this.expressions.conditions(spec.matchConditions);
    this.expressions.defineVariables(spec.variables);
  }

  /** `pinsLabels`: some policy among those loaded selects objects by their labels. */
  abstract hooks(bindings: readonly Binding[], pinsLabels: boolean): Partial<Plugin>;

  toPlugin(bindings: readonly Binding[], pinsLabels: boolean): Plugin {
    const { matchConstraints, failurePolicy } = this.spec;
    const reads = bindings.flatMap((binding) => binding.reads(this.spec));
    const needsNamespace =
      this.expressions.usesNamespace || [this, ...bindings].some(({ matcher }) => matcher.needsNamespace);
    if (needsNamespace) reads.push({ kind: "v1/Namespace" });
    // The pipeline's index needs only an outer bound. The hook matches exactly.
    const match = { rules: matchConstraints.resourceRules, matchPolicy: matchConstraints.matchPolicy };
    return {
      name: this.name,
      traits: POLICY_TRAITS,
      match,
      reach: bindings.map((binding) => binding.reach(this.spec)),
      reads,
      needsNamespace,
      failurePolicy,
      ...this.hooks(bindings, pinsLabels),
    };
  }
}
