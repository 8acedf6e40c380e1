import type { Evaluation, Program } from "../../../cel/index.ts";
import type { Severity } from "../../../pipeline/findings.ts";
import type { ValidateContext } from "../../../pipeline/plugin.ts";
import { truthOf } from "./conditions.ts";
import type { Expressions } from "./expressions.ts";
import { describeFailure } from "./failures.ts";

export interface Validation {
  readonly field: string;
  readonly test: Program;
  readonly message: string;
  readonly messageProgram: Program | undefined;
}

export interface Violation {
  /** Of the validation. Absent if the whole evaluation ended, audit annotations included. */
  readonly index?: number;
  readonly message: string;
  /** An expression failed, rather than gave false. */
  readonly isFailure: boolean;
}

const LONGEST_MESSAGE = 5 * 1024;

export function compileValidations(
  validations: readonly { readonly expression: string; readonly message: string; readonly messageExpression: string }[],
  expressions: Expressions,
): Validation[] {
  return validations.map(({ expression, message, messageExpression }, index) => {
    const field = `validations[${index}]`;
    return {
      field,
      test: expressions.compile(`${field}.expression`, expression, "condition"),
      message: message.trim() || `failed expression: ${expression.trim()}`,
      messageProgram: messageExpression
        ? expressions.compile(`${field}.messageExpression`, messageExpression, "message")
        : undefined,
    };
  });
}

/** Runs them all, as the API server does. */
export function violationsOf(
  validations: readonly Validation[],
  evaluation: Evaluation,
  context: ValidateContext,
): Violation[] {
  const violations: Violation[] = [];
  for (let index = 0; index < validations.length; index++) {
    const validation = validations[index] as Validation;
    const result = truthOf(validation.test, evaluation);
    if (result === true) continue;
    if (evaluation.remaining < 0)
      return [{ message: "validation failed due to running out of cost budget", isFailure: true }];
    const message =
      result === false ? messageFor(validation, evaluation) : describeFailure(validation.test, result, context);
    violations.push({ index, message, isFailure: result !== false });
  }
  return violations;
}

/** The gravest of some `validationActions`. */
export function severityOf(actions: readonly string[]): Severity {
  if (actions.includes("Deny")) return "error";
  return actions.includes("Warn") ? "warning" : "audit";
}

function messageFor({ message, messageProgram }: Validation, evaluation: Evaluation): string {
  const result = messageProgram && evaluation.evaluate(messageProgram);
  const text = typeof result === "string" ? result.trim() : "";
  return text && text.length <= LONGEST_MESSAGE && !text.includes("\n") ? text : message;
}
