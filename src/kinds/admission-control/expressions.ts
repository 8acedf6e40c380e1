import type { MatchCondition, Variable } from "../../../schemas/types/admissionregistration-v1.ts";
import { PolicyCompiler, type Role } from "../../cel/index.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { qualifiedNameFault } from "../../kube/names.ts";
import { checkCompiles, type ExpressionWrite } from "../checks/expressions.ts";
import { checkDistinct } from "../checks/repeats.ts";
import { checkRequiredName } from "../checks/values.ts";

const MAX_CONDITIONS = 64;

/** What the expressions of one policy share. Without one they need only be there, and are not compiled. */
export type ExpressionScope = { readonly compiler: PolicyCompiler; readonly write: ExpressionWrite } | undefined;

export function scopeFor(hasParams: boolean, write: ExpressionWrite | undefined): ExpressionScope {
  return write && { compiler: new PolicyCompiler({ hasParams }), write };
}

export function checkExpression(
  field: string,
  source: string | undefined,
  role: Role,
  scope: ExpressionScope,
  errors: FieldErrors,
): void {
  if (!source?.trim()) {
    errors.required(field, "expected a CEL expression");
    return;
  }
  if (scope) checkCompiles(field, () => scope.compiler.compile(source, role), errors, scope.write);
}

/** A variable that does not compile is still declared, so that its uses are not blamed too. */
export function checkVariable({ name, expression }: Variable, scope: ExpressionScope, errors: FieldErrors): void {
  if (!scope) return;
  const { compiler, write } = scope;
  const faults = errors.causes.length;
  if (expression.trim()) checkCompiles("expression", () => compiler.defineVariable(name, expression), errors, write);
  else errors.required("expression", "expected a CEL expression");
  if (expression.trim() && errors.causes.length > faults) compiler.defineVariable(name, "object");
}

/** Conditions run before a policy's variables exist, so they get a compiler of their own. */
export function checkConditions(
  conditions: MatchCondition[] | undefined,
  hasParams: boolean,
  write: ExpressionWrite | undefined,
  errors: FieldErrors,
): void {
  if (!conditions) return;
  if (conditions.length > MAX_CONDITIONS) errors.tooMany("matchConditions", conditions.length, MAX_CONDITIONS);
  const scope = scopeFor(hasParams, write);
  errors.each("matchConditions", conditions, ({ name, expression }) => {
    checkRequiredName("name", name, qualifiedNameFault, errors);
    checkExpression("expression", expression, "condition", scope, errors);
  });
  checkDistinct("matchConditions", conditions, "name", ({ name }) => name || undefined, errors);
}
