import type { Evaluation } from "../../cel/index.ts";
import type { Plugin, ValidateContext } from "../../pipeline/plugin.ts";
import { evaluateAnnotations } from "../policy/parts/annotations.ts";
import { truthOf } from "../policy/parts/conditions.ts";
import type { Expressions } from "../policy/parts/expressions.ts";
import { describeFailure, ignore } from "../policy/parts/failures.ts";
import { compileValidations, severityOf, type Validation } from "../policy/parts/validations.ts";
import { autogen, type Generated, rewriteValidating } from "./autogen.ts";
import { type Hook, KyvernoPolicy, type Trial, type Verdict } from "./policy.ts";
import type { ValidatingSpec } from "./spec.ts";

export interface Validations {
  readonly validations: readonly Validation[];
}

const PASSED: Verdict = { conclusion: "pass" };

/** A policy that has `validations` and `validationActions`. */
export abstract class JudgingPolicy<Spec extends ValidatingSpec, Body extends Validations> extends KyvernoPolicy<
  Spec,
  Body
> {
  protected generate(spec: Spec): Generated<Spec>[] {
    return autogen(spec, rewriteValidating);
  }

  protected hooks(hook: Hook): Partial<Plugin> {
    // A policy that cannot deny does not do so by failing either.
    const failurePolicy = severityOf(this.#actions) === "error" ? this.spec.failurePolicy : "Ignore";
    return { failurePolicy, validate: hook as Plugin["validate"] };
  }

  protected judge({ variant, context }: Trial<Body>, evaluation: Evaluation): Verdict {
    const verdict = firstViolation(variant.body.validations, evaluation, context);
    if (variant.annotations.length === 0 || verdict.conclusion === "error") return verdict;
    const { values, failures } = evaluateAnnotations(variant.annotations, evaluation, context);
    // A failure that the policy tolerates must not hide a violation.
    const isFailed = failures.length > 0 && verdict.conclusion === "pass";
    return isFailed ? { conclusion: "error", message: failures[0] } : { ...verdict, annotations: values };
  }

  protected act({ variant, context }: Trial<Body>, { conclusion, message = "", field }: Verdict): void {
    // In Kyverno a validation's error counts under any failure policy, unless the caller has stopped waiting for it.
    const isTolerable = field === undefined || performance.now() >= context.deadline;
    if (conclusion === "error" && this.spec.failurePolicy === "Ignore" && isTolerable) {
      ignore(context, message);
      return;
    }
    const source = field ? variant.expressions.sourceAt(field) : undefined;
    const preamble = `Policy ${this.name} ${conclusion === "error" ? "error" : "failed"}: `;
    context.report(severityOf(this.#actions), message, { source, preamble });
    if (this.#actions.includes("Audit")) context.audit("violation", message);
  }

  get #actions(): readonly string[] {
    const { validationActions } = this.spec;
    return validationActions.length > 0 ? validationActions : ["Deny"];
  }
}

export class ValidatingPolicy extends JudgingPolicy<ValidatingSpec, Validations> {
  protected compileBody({ spec }: Generated<ValidatingSpec>, expressions: Expressions): Validations {
    return { validations: compileValidations(spec.validations, expressions) };
  }
}

/** Kyverno stops at the first validation that does not hold. */
function firstViolation(validations: readonly Validation[], evaluation: Evaluation, context: ValidateContext): Verdict {
  for (const { test, field, message, messageProgram } of validations) {
    const result = truthOf(test, evaluation);
    if (result === true) continue;
    if (result !== false) return { conclusion: "error", message: describeFailure(test, result, context), field };
    const composed = messageProgram && evaluation.evaluate(messageProgram);
    return { conclusion: "fail", message: (typeof composed === "string" && composed) || message, field };
  }
  return PASSED;
}
