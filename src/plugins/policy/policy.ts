import { CompileError, PolicyCompiler, type Program, type Role } from "../../cel/index.ts";
import type { KubeObject } from "../../kube/objects.ts";
import { ResourceError } from "../../kube/resource-error.ts";
import type { RuleSource } from "../../pipeline/findings.ts";
import type { Plugin } from "../../pipeline/plugin.ts";
import { POLICY_TRAITS } from "../../pipeline/traits.ts";
import type { Binding } from "./binding.ts";
import { type Matcher, matcherFor } from "./matching.ts";
import type { PolicySpec } from "./spec.ts";

/** What validating and mutating policies share: what they match, their conditions and their variables. */
export abstract class Policy {
  readonly name: string;
  readonly spec: PolicySpec;
  readonly matcher: Matcher;
  readonly conditions: readonly Program[];
  // A CEL variable that none of its expressions reads is never looked up or built.
  usesAuthorizer = false;
  usesNamespace = false;
  usesRequest = false;
  readonly #resource: KubeObject;
  readonly #compiler: PolicyCompiler;

  constructor(resource: KubeObject, spec: PolicySpec) {
    this.name = resource.metadata.name as string;
    this.spec = spec;
    this.matcher = matcherFor(spec.matchConstraints, resource, "spec.matchConstraints");
    this.#resource = resource;
    this.#compiler = new PolicyCompiler({ hasParams: Boolean(spec.paramKind) });

    // First, since conditions cannot use variables.
    this.conditions = spec.matchConditions.map(({ expression }, index) =>
      this.compile(`spec.matchConditions[${index}].expression`, expression, "condition"),
    );
    spec.variables.forEach(({ name, expression }, index) => {
      this.#at(`spec.variables[${index}].expression`, () => this.#compiler.defineVariable(name, expression));
    });
  }

  /** `pinsLabels`: some policy among those loaded selects objects by their labels. */
  abstract hooks(bindings: readonly Binding[], pinsLabels: boolean): Partial<Plugin>;

  toPlugin(bindings: readonly Binding[], pinsLabels: boolean): Plugin {
    const { matchConstraints, failurePolicy } = this.spec;
    const reads = bindings.flatMap((binding) => binding.reads(this.spec));
    const needsNamespace = this.usesNamespace || [this, ...bindings].some(({ matcher }) => matcher.needsNamespace);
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

  protected sourceAt(field: string): RuleSource {
    return { kind: this.#resource.kind, name: this.name, field };
  }

  protected compile(field: string, source: string, role: Role): Program {
    const program = this.#at(field, () => this.#compiler.compile(source, role));
    const { reads } = program;
    this.usesAuthorizer ||= reads.has("authorizer") || reads.has("authorizer.requestResource");
    this.usesNamespace ||= reads.has("namespaceObject");
    this.usesRequest ||= reads.has("request");
    return program;
  }

  #at<T>(field: string, compile: () => T): T {
    try {
      return compile();
    } catch (error) {
      throw error instanceof CompileError ? new ResourceError(this.#resource, field, error.message) : error;
    }
  }
}
