import { CelError, type Value } from "../../cel/index.ts";
import { type Awaitable, after, inTurn } from "../../kube/awaitable.ts";
import { copy, overwrite } from "../../kube/json.ts";
import type { KubeObject } from "../../kube/objects.ts";
import type { RuleSource } from "../../pipeline/findings.ts";
import type { Subject } from "../../pipeline/match/selectors.ts";
import type { MutateContext, Plugin, ValidateContext } from "../../pipeline/plugin.ts";
import type { Binding } from "./binding.ts";
import { dispatch, type Receiver } from "./dispatch.ts";
import { evaluationOf, type Invocation, meetsConditions } from "./invocation.ts";
import { describeFailure, ignore } from "./parts/failures.ts";
import { compileMutations, type Latitude, type Mutation, Undecodable } from "./parts/mutations.ts";
import { Policy } from "./policy.ts";
import type { MutatingSpec } from "./spec.ts";

// Keys of the request's state, which all mutating policies share.
const FIRST_PASS = {};
const SECOND_PASS = {};

export class MutatingPolicy extends Policy implements Receiver {
  readonly #mutations: readonly Mutation[];
  readonly #runsAgain: boolean;

  constructor(resource: KubeObject, spec: MutatingSpec) {
    super(resource, spec);
    this.#runsAgain = spec.reinvocationPolicy === "IfNeeded";
    this.#mutations = compileMutations(spec.mutations, this.expressions);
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
      context.conclude("pass");
      return inTurn(this.#mutations, (mutation) => this.#mutate(mutation, invocation));
    });
  }

  fail(context: ValidateContext, binding: Binding, problem: string, source?: RuleSource): void {
    context.conclude("error");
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

  #apply({ program, field, apply }: Mutation, result: Value, invocation: Invocation): void {
    const { binding, version } = invocation;
    const context = invocation.context as MutateContext;
    const { object } = context;
    const source = this.expressions.sourceAt(field);
    if (result instanceof CelError) {
      this.fail(context, binding, describeFailure(program, result, context), source);
      return;
    }
    // Under Fail the request is over anyway.
    const untouched = this.spec.failurePolicy === "Ignore" ? { ...object } : undefined;
    try {
      apply(result, context, version, latitudeOf(context));
      context.applyDefaults();
    } catch (error) {
      if (untouched) overwrite(object, untouched);
      const problem = context.errorText(error);
      context.conclude("error");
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

function latitudeOf({ gates, isWebhook }: MutateContext): Latitude {
  return {
    initialisers: gates.convertsNestedInitialisers ? "nested" : "outermost",
    // A webhook has no cause to refuse what an older API server cannot merge into.
    allowsRepeatedKeys: isWebhook || gates.mergesBesideRepeatedKeys,
  };
}
