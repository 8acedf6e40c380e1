import { CelError, type Program, type Value } from "../../cel/index.ts";
import { apiVersionUnder, convertsBack } from "../../kinds/conversion.ts";
import { type Awaitable, after, inTurn } from "../../kube/awaitable.ts";
import { copy, overwrite } from "../../kube/json.ts";
import type { KubeObject } from "../../kube/objects.ts";
import type { RuleSource } from "../../pipeline/findings.ts";
import type { Subject } from "../../pipeline/match/selectors.ts";
import type { MutateContext, Plugin, ValidateContext } from "../../pipeline/plugin.ts";
import { mergeResult, patchWithResult, Undecodable } from "./apply-mutation.ts";
import type { Binding } from "./binding.ts";
import { dispatch, type Receiver } from "./dispatch.ts";
import { describeFailure, evaluationOf, type Invocation, ignore, meetsConditions } from "./invocation.ts";
import { Policy } from "./policy.ts";
import type { MutatingSpec } from "./spec.ts";

interface Mutation {
  readonly program: Program;
  readonly source: RuleSource;
  /** Throws if the result cannot be applied. */
  apply(result: Value, context: MutateContext, version: string): void;
}

// Keys of the request's state, which all mutating policies share.
const FIRST_PASS = {};
const SECOND_PASS = {};

export class MutatingPolicy extends Policy implements Receiver {
  readonly #mutations: readonly Mutation[];
  readonly #runsAgain: boolean;

  constructor(resource: KubeObject, spec: MutatingSpec) {
    super(resource, spec);
    this.#runsAgain = spec.reinvocationPolicy === "IfNeeded";
    this.#mutations = spec.mutations.map((mutation, index) => {
      const [role, { expression }, apply] =
        mutation.patchType === "JSONPatch"
          ? (["jsonPatch", mutation.jsonPatch, patchWithResult] as const)
          : (["applyConfiguration", mutation.applyConfiguration, mergeResult] as const);
      const field = `spec.mutations[${index}]`;
      return {
        program: this.compile(`${field}.${role}.expression`, expression, role),
        source: this.sourceAt(field),
        apply,
      };
    });
  }

  hooks(bindings: readonly Binding[], pinsLabels: boolean): Partial<Plugin> {
    // The API server's second pass evaluates the conditions even of a policy that it will not run again.
    const mayFailLater = this.conditions.length > 0 && this.spec.failurePolicy === "Fail";
    return {
      // It also counts a policy's own change as a reason to run it again.
      reinvocationPolicy: this.#runsAgain || mayFailLater ? "AfterAnyChange" : "Never",
      mutate: (context) => dispatch(this, bindings, context, pinsLabels ? withLabelsAtStart(context) : context, this),
    };
  }

  invoke(invocation: Invocation): Awaitable<void> {
    const context = invocation.context as MutateContext;
    const pending = invocation.replay.run(() => meetsConditions(invocation));
    return after(pending, (matches) => {
      if (typeof matches === "string") return this.fail(context, invocation.binding, matches);
      if (!matches || !this.#isDue(invocation, context)) return;
      return inTurn(this.#mutations, (mutation) => this.#mutate(mutation, invocation));
    });
  }

  fail(context: ValidateContext, binding: Binding, problem: string, source?: RuleSource): void {
    if (this.spec.failurePolicy === "Ignore") ignore(context, problem);
    else context.report("error", problem, { source, preamble: `${this.#title(binding)} denied request: ` });
  }

  /** Only what ran in the first pass may run in the second. */
  #isDue({ binding, param }: Invocation, { isReinvocation, state }: MutateContext): boolean {
    if (!this.#runsAgain) return !isReinvocation;
    const key = `${binding.name}/${param?.metadata.namespace}/${param?.metadata.name}`;
    const invoked = state(this, () => new Set<string>());
    if (!isReinvocation) invoked.add(key);
    return invoked.has(key);
  }

  #mutate(mutation: Mutation, invocation: Invocation): Awaitable<void> {
    const pending = invocation.replay.run(() => evaluationOf(invocation).evaluate(mutation.program));
    return after(pending, (result) => this.#apply(mutation, result, invocation));
  }

  #apply({ program, source, apply }: Mutation, result: Value, invocation: Invocation): void {
    const { binding, version } = invocation;
    const context = invocation.context as MutateContext;
    const { object, request } = context;
    if (result instanceof CelError) {
      this.fail(context, binding, describeFailure(program, result, context), source);
      return;
    }
    // Under Fail the request is over anyway.
    const untouched = this.spec.failurePolicy === "Ignore" ? { ...object } : undefined;
    try {
      if (version !== request.resource.version && !convertsBack(request)) {
        throw new Error(
          `Postern cannot mutate this as ${apiVersionUnder(request, version)}: add its version to the rules`,
        );
      }
      apply(result, context, version);
      context.applyDefaults();
    } catch (error) {
      if (untouched) overwrite(object, untouched);
      const problem = context.errorText(error);
      if (!(error instanceof Undecodable)) this.fail(context, binding, problem, source);
      else context.report("error", problem, { code: 500, source, preamble: `${this.#title(binding)} failed: ` });
    }
  }

  #title(binding: Binding): string {
    return `MutatingAdmissionPolicy '${this.name}' with binding '${binding.name}'`;
  }
}

/** The API server picks a pass's policies before it runs any, so a label that one adds does not bring in another. */
function withLabelsAtStart({ request, object, oldObject, cluster, isReinvocation, state }: MutateContext): Subject {
  const atStart = state(isReinvocation ? SECOND_PASS : FIRST_PASS, () => ({
    metadata: object.metadata && { labels: copy(object.metadata.labels) },
  }));
  return { request, object: atStart, oldObject, cluster };
}
