import { CelError, type Evaluation, type Program, typeName } from "../../../cel/index.ts";
import type { ValidateContext } from "../../../pipeline/plugin.ts";
import { describeFailure } from "./failures.ts";

export interface Condition {
  readonly name: string;
  readonly test: Program;
}

/** Gives true if all hold. Otherwise one that is false, which outweighs any that fails, or else the failure. */
export function testConditions(
  conditions: readonly Condition[],
  evaluation: Evaluation,
  context: ValidateContext,
): true | Condition | string {
  let failure: string | undefined;
  for (const condition of conditions) {
    const result = truthOf(condition.test, evaluation);
    if (result === false) return condition;
    if (result !== true) failure ??= describeFailure(condition.test, result, context);
  }
  return failure ?? true;
}

export function describeUnmet({ name }: Condition): string {
  return `the match condition '${name}' is false`;
}

/** Where an expression may have the type dyn, its value may turn out to be no bool. */
export function truthOf(test: Program, evaluation: Evaluation): boolean | CelError {
  const result = evaluation.evaluate(test);
  if (typeof result === "boolean" || result instanceof CelError) return result;
  return new CelError(`expected a bool, not ${typeName(result)}`);
}
