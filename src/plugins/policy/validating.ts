import { type Awaitable, after } from "../../kube/awaitable.ts";
import type { KubeObject } from "../../kube/objects.ts";
import type { Plugin, ValidateContext } from "../../pipeline/plugin.ts";
import type { Binding } from "./binding.ts";
import { dispatch, type Receiver } from "./dispatch.ts";
import { evaluationOf, type Invocation, meetsConditions } from "./invocation.ts";
import { type Annotation, compileAnnotations, evaluateAnnotations } from "./parts/annotations.ts";
import { ignore } from "./parts/failures.ts";
import { compileValidations, severityOf, type Validation, type Violation, violationsOf } from "./parts/validations.ts";
import { Policy } from "./policy.ts";
import type { ValidatingSpec } from "./spec.ts";

const CODES = { Unauthorized: 401, Forbidden: 403, RequestEntityTooLarge: 413, Invalid: 422 };
const FAILURE_ANNOTATION = "validation.policy.admission.k8s.io/validation_failure";

export class ValidatingPolicy extends Policy implements Receiver {
  readonly #validations: readonly Validation[];
  readonly #codes: readonly number[];
  readonly #annotations: readonly Annotation[];

  constructor(resource: KubeObject, spec: ValidatingSpec) {
    super(resource, spec);
    this.#validations = compileValidations(spec.validations, this.expressions);
    this.#codes = spec.validations.map(({ reason }) => CODES[reason]);
    this.#annotations = compileAnnotations(spec.auditAnnotations, this.expressions);
  }

  hooks(bindings: readonly Binding[]): Partial<Plugin> {
    return { validate: (context) => this.#validate(bindings, context as ValidateContext) };
  }

  invoke(invocation: Invocation, values?: Map<string, Set<string>>): Awaitable<void> {
    const pending = invocation.replay.run(() => this.#violations(invocation));
    return after(pending, (violations) => {
      if (!violations) return;
      invocation.context.conclude("pass");
      for (const violation of violations) this.#act(invocation, violation);
      const hasEnded = violations.some(({ index }) => index === undefined);
      return values && !hasEnded ? this.#annotate(invocation, values) : undefined;
    });
  }

  /** This denies whatever the binding's actions are. */
  fail(context: ValidateContext, binding: Binding, problem: string): void {
    context.conclude("error");
    if (this.spec.failurePolicy === "Ignore") ignore(context, problem);
    else
      context.report("error", problem, { code: CODES.Invalid, preamble: `${this.#title(binding)} denied request: ` });
  }

  #validate(bindings: readonly Binding[], context: ValidateContext): Awaitable<unknown> {
    if (this.#annotations.length === 0) return dispatch(this, bindings, context, context, this);
    // An annotation gathers the distinct values that all bindings and params give.
    const values = new Map<string, Set<string>>();
    const to: Receiver = { invoke: (invocation) => this.invoke(invocation, values), fail: this.fail.bind(this) };
    return after(dispatch(this, bindings, context, context, to), () => {
      for (const [key, texts] of values) context.audit(key, [...texts].join(", "));
    });
  }

  /** Gives `undefined` if a match condition is false. */
  #violations(invocation: Invocation): Violation[] | undefined {
    const matches = meetsConditions(invocation);
    if (matches !== true) return matches ? [{ message: matches, isFailure: true }] : undefined;
    return violationsOf(this.#validations, evaluationOf(invocation), invocation.context);
  }

  #act({ context, binding }: Invocation, { index, message, isFailure }: Violation): void {
    context.conclude(isFailure ? "error" : "fail");
    if (isFailure && this.spec.failurePolicy === "Ignore") {
      ignore(context, message);
      return;
    }
    const { validationActions = [] } = binding.spec;
    const expressionIndex = index ?? 0;
    const severity = severityOf(validationActions);
    const title = this.#title(binding);
    context.report(severity, message, {
      code: isFailure ? CODES.Invalid : this.#codes[expressionIndex],
      source: index === undefined ? undefined : this.expressions.sourceAt(`validations[${index}]`),
      preamble: severity === "error" ? `${title} denied request: ` : `Validation failed for ${title}: `,
    });
    if (validationActions.includes("Audit")) {
      const entry = { message, policy: this.name, binding: binding.name, expressionIndex, validationActions };
      context.audit(FAILURE_ANNOTATION, JSON.stringify([entry]));
    }
  }

  #annotate(invocation: Invocation, gathered: Map<string, Set<string>>): Awaitable<void> {
    const { context, binding, replay } = invocation;
    const pending = replay.run(() => evaluateAnnotations(this.#annotations, evaluationOf(invocation), context));
    return after(pending, ({ values, failures }) => {
      for (const [key, text] of values) gathered.set(key, (gathered.get(key) ?? new Set<string>()).add(text));
      for (const failure of failures) this.fail(context, binding, failure);
    });
  }

  #title(binding: Binding): string {
    return `ValidatingAdmissionPolicy '${this.name}' with binding '${binding.name}'`;
  }
}
