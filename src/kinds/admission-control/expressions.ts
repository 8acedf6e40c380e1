import type { MatchCondition, Variable } from "../../../schemas/types/admissionregistration-v1.ts";
import { PolicyCompiler, type Role } from "../../cel/index.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { qualifiedNameFault } from "../../kube/names.ts";
import { checkCompiles, type ExpressionWrite } from "../checks/expressions.ts";
import { checkDistinct } from "../checks/repeats.ts";
import { checkRequiredName } from "../checks/values.ts";

const MAX_CONDITIONS = 64;

/** What the expressions of one policy share. */
export interface ExpressionScope {
  readonly compiler: PolicyCompiler;
  readonly write: ExpressionWrite;
}

export function checkExpression(
  field: string,
  source: string | undefined,
  role: Role,
  { compiler, write }: ExpressionScope,
  errors: FieldErrors,
): void {
  if (!source?.trim()) {
    errors.required(field, "expected a CEL expression");
    return;
  }
  checkCompiles(field, () => compiler.compile(source, role), errors, write);
}

/** A variable that does not compile is still declared, so that its uses are not blamed too. */
export function checkVariable(
  { name, expression }: Variable,
  { compiler, write }: ExpressionScope,
  errors: FieldErrors,
): void {
  const faults = errors.causes.length;
  if (expression.trim()) checkCompiles("expression", () => compiler.defineVariable(name, expression), errors, write);
  else errors.required("expression", "expected a CEL expression");
  if (expression.trim() && errors.causes.length > faults) compiler.defineVariable(name, "object");
}

/** Conditions run before a policy's variables exist, so they get a compiler of their own. */
export function checkConditions(
  conditions: MatchCondition[] | undefined,
  hasParams: boolean,
  write: ExpressionWrite,
  errors: FieldErrors,
): void {
  if (!conditions) return;
  if (conditions.length > MAX_CONDITIONS) errors.tooMany("matchConditions", conditions.length, MAX_CONDITIONS);
  const scope = { compiler: new PolicyCompiler({ hasParams }), write };
  errors.each("matchConditions", conditions, ({ name, expression }) => {
    checkRequiredName("name", name, qualifiedNameFault, errors);
    checkExpression("expression", expression, "condition", scope, errors);
  });
  checkDistinct("matchConditions", conditions, "name", ({ name }) => name || undefined, errors);
}
