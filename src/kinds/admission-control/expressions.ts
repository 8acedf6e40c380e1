import type { MatchCondition } from "kubernetes-types/admissionregistration/v1.js";
import { CompileError, PolicyCompiler, type Role } from "../../cel/index.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { qualifiedNameFault } from "../../kube/names.ts";
import { checkDistinct } from "../checks/repeats.ts";
import { checkRequiredName } from "../checks/values.ts";

const MAX_CONDITIONS = 64;

export function checkExpression(
  field: string,
  source: string | undefined,
  compile: (source: string) => unknown,
  errors: FieldErrors,
): void {
  try {
    if (source?.trim()) compile(source);
    else errors.required(field, "expected a CEL expression");
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    errors.invalid(field, undefined, error.message);
  }
}

export function compilerOf(compiler: PolicyCompiler, role: Role): (source: string) => unknown {
  return (source) => compiler.compile(source, role);
}

/** Conditions run before a policy's variables exist, so they get a compiler of their own. */
export function checkConditions(
  conditions: MatchCondition[] | undefined,
  hasParams: boolean,
  errors: FieldErrors,
): void {
  if (!conditions) return;
  if (conditions.length > MAX_CONDITIONS) errors.tooMany("matchConditions", conditions.length, MAX_CONDITIONS);
  const compile = compilerOf(new PolicyCompiler({ hasParams }), "condition");
  errors.each("matchConditions", conditions, ({ name, expression }) => {
    checkRequiredName("name", name, qualifiedNameFault, errors);
    checkExpression("expression", expression, compile, errors);
  });
  checkDistinct("matchConditions", conditions, "name", ({ name }) => name || undefined, errors);
}
