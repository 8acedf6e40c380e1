import type { Evaluation } from "../../cel/index.ts";
import type { Awaitable } from "../../kube/awaitable.ts";
import type { Plugin, ValidateContext } from "../../pipeline/plugin.ts";
import { evaluateAnnotations } from "../policy/parts/annotations.ts";
import { truthOf } from "../policy/parts/conditions.ts";
import type { Expressions } from "../policy/parts/expressions.ts";
import { describeFailure, ignore } from "../policy/parts/failures.ts";
import { compileValidations, severityOf, type Validation } from "../policy/parts/validations.ts";
import { autogen, type Generated, rewriteValidating } from "./autogen.ts";
import { KyvernoPolicy, type Trial, type Verdict } from "./policy.ts";
import type { ValidatingSpec } from "./spec.ts";

type Validations = readonly Validation[];

const PASSED: Verdict = { conclusion: "pass" };

export class ValidatingPolicy extends KyvernoPolicy<ValidatingSpec, Validations> {
  protected generate(spec: ValidatingSpec): Generated<ValidatingSpec>[] {
    return autogen(spec, rewriteValidating);
  }

  protected compileBody({ spec }: Generated<ValidatingSpec>, expressions: Expressions): Validations {
    return compileValidations(spec.validations, expressions);
  }

  protected hooks(hook: (context: ValidateContext) => Awaitable<unknown>): Partial<Plugin> {
    // A policy that cannot deny does not do so by failing either.
    const failurePolicy = severityOf(this.#actions) === "error" ? this.spec.failurePolicy : "Ignore";
    return { failurePolicy, validate: hook as Plugin["validate"] };
  }

  protected judge({ variant, context }: Trial<Validations>, evaluation: Evaluation): Verdict {
    const verdict = firstViolation(variant.body, evaluation, context);
    if (variant.annotations.length === 0 || verdict.conclusion === "error") return verdict;
    const { values, failures } = evaluateAnnotations(variant.annotations, evaluation, context);
    // A failure that the policy tolerates must not hide a violation.
    const isFailed = failures.length > 0 && verdict.conclusion === "pass";
    return isFailed ? { conclusion: "error", message: failures[0] } : { ...verdict, annotations: values };
  }

  protected act({ variant, context }: Trial<Validations>, { conclusion, message = "", field }: Verdict): void {
    if (conclusion === "error" && this.spec.failurePolicy === "Ignore") {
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

/** Kyverno stops at the first validation that does not hold. */
function firstViolation(validations: Validations, evaluation: Evaluation, context: ValidateContext): Verdict {
  for (const { test, field, message, messageProgram } of validations) {
    const result = truthOf(test, evaluation);
    if (result === true) continue;
    if (result !== false) return { conclusion: "error", message: describeFailure(test, result, context), field };
    const composed = messageProgram && evaluation.evaluate(messageProgram);
    return { conclusion: "fail", message: (typeof composed === "string" && composed) || message, field };
  }
  return PASSED;
}
