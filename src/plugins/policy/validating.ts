import { CelError, type Evaluation, type Program, typeName } from "../../cel/index.ts";
import { type Awaitable, after } from "../../kube/awaitable.ts";
import type { KubeObject } from "../../kube/objects.ts";
import type { Plugin, ValidateContext } from "../../pipeline/plugin.ts";
import type { Binding } from "./binding.ts";
import { dispatch, type Receiver } from "./dispatch.ts";
import { describeFailure, evaluationOf, type Invocation, ignore, meetsConditions } from "./invocation.ts";
import { Policy } from "./policy.ts";
import type { ValidatingSpec } from "./spec.ts";

interface Validation {
  readonly test: Program;
  readonly code: number;
  readonly message: string;
  readonly messageProgram: Program | undefined;
}

interface Violation {
  readonly expressionIndex: number;
  readonly message: string;
  readonly code: number;
  /** An expression failed, rather than gave false. */
  readonly isFailure: boolean;
  /** It ended the whole evaluation, audit annotations included. */
  readonly isFatal?: boolean;
}

const CODES = { Unauthorized: 401, Forbidden: 403, RequestEntityTooLarge: 413, Invalid: 422 };
const LONGEST_MESSAGE = 5 * 1024;
const LONGEST_ANNOTATION = 10 * 1024;
const FAILURE_ANNOTATION = "validation.policy.admission.k8s.io/validation_failure";

export class ValidatingPolicy extends Policy implements Receiver {
  readonly #validations: readonly Validation[];
  readonly #annotations: readonly (readonly [key: string, value: Program])[];

  constructor(resource: KubeObject, spec: ValidatingSpec) {
    super(resource, spec);
    this.#validations = spec.validations.map(({ expression, message, messageExpression, reason }, index) => ({
      test: this.compile(`spec.validations[${index}].expression`, expression, "condition"),
      code: CODES[reason],
      message: message.trim() || `failed expression: ${expression.trim()}`,
      messageProgram: messageExpression
        ? this.compile(`spec.validations[${index}].messageExpression`, messageExpression, "message")
        : undefined,
    }));
    this.#annotations = spec.auditAnnotations.map(({ key, valueExpression }, index) => [
      key,
      this.compile(`spec.auditAnnotations[${index}].valueExpression`, valueExpression, "auditAnnotation"),
    ]);
  }

  hooks(bindings: readonly Binding[]): Partial<Plugin> {
    return { validate: (context) => this.#validate(bindings, context as ValidateContext) };
  }

  invoke(invocation: Invocation, values?: Map<string, Set<string>>): Awaitable<void> {
    return after(
      invocation.replay.run(() => this.#violations(invocation)),
      (violations) => {
        if (!violations) return;
        for (const violation of violations) this.#act(invocation, violation);
        if (violations[0]?.isFatal) return;
        return values && invocation.replay.run(() => this.#annotate(invocation, values));
      },
    );
  }

  /** This denies whatever the binding's actions are. */
  fail(context: ValidateContext, binding: Binding, problem: string): void {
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
    if (matches !== true) return matches ? [fatal(matches)] : undefined;

    const evaluation = evaluationOf(invocation);
    const violations: Violation[] = [];
    for (let index = 0; index < this.#validations.length; index++) {
      const validation = this.#validations[index] as Validation;
      const result = evaluation.evaluate(validation.test);
      if (result === true) continue;
      if (evaluation.remaining < 0) return [fatal("validation failed due to running out of cost budget")];
      if (result instanceof CelError)
        violations.push(failureAt(index, describeFailure(validation.test, result, invocation.context)));
      else {
        violations.push({
          expressionIndex: index,
          message: messageFor(validation, evaluation),
          code: validation.code,
          isFailure: false,
        });
      }
    }
    return violations;
  }

  #act({ context, binding }: Invocation, { expressionIndex, message, code, isFailure, isFatal }: Violation): void {
    if (isFailure && this.spec.failurePolicy === "Ignore") {
      ignore(context, message);
      return;
    }
    const { validationActions = [] } = binding.spec;
    const title = this.#title(binding);
    const source = isFatal ? undefined : this.sourceAt(`spec.validations[${expressionIndex}]`);
    if (validationActions.includes("Deny")) {
      context.report("error", message, { code, source, preamble: `${title} denied request: ` });
    } else if (validationActions.includes("Warn")) {
      context.report("warning", message, { source, preamble: `Validation failed for ${title}: ` });
    } else context.report("audit", message, { source });
    if (validationActions.includes("Audit")) {
      const entry = { message, policy: this.name, binding: binding.name, expressionIndex, validationActions };
      context.audit(FAILURE_ANNOTATION, JSON.stringify([entry]));
    }
  }

  #annotate(invocation: Invocation, values: Map<string, Set<string>>): void {
    const evaluation = evaluationOf(invocation);
    const results = this.#annotations.map(([key, program]) => ({ key, program, result: evaluation.evaluate(program) }));
    for (const { key, program, result } of results) {
      if (typeof result === "string") {
        const text = result.trim().slice(0, LONGEST_ANNOTATION);
        if (text) values.set(key, (values.get(key) ?? new Set<string>()).add(text));
      } else if (result !== null) {
        const error =
          result instanceof CelError ? result : new CelError(`expected a string or null, not ${typeName(result)}`);
        this.fail(invocation.context, invocation.binding, describeFailure(program, error, invocation.context));
      }
    }
  }

  #title(binding: Binding): string {
    return `ValidatingAdmissionPolicy '${this.name}' with binding '${binding.name}'`;
  }
}

function failureAt(expressionIndex: number, message: string): Violation {
  return { expressionIndex, message, code: CODES.Invalid, isFailure: true };
}

function fatal(message: string): Violation {
  return { ...failureAt(0, message), isFatal: true };
}

function messageFor({ message, messageProgram }: Validation, evaluation: Evaluation): string {
  const result = messageProgram && evaluation.evaluate(messageProgram);
  const text = typeof result === "string" ? result.trim() : "";
  return text && text.length <= LONGEST_MESSAGE && !text.includes("\n") ? text : message;
}
