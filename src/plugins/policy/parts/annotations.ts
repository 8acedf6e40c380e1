import { CelError, type Evaluation, type Program, typeName } from "../../../cel/index.ts";
import type { ValidateContext } from "../../../pipeline/plugin.ts";
import type { Expressions } from "./expressions.ts";
import { describeFailure } from "./failures.ts";

/** One of a policy's `auditAnnotations`. */
export interface Annotation {
  readonly key: string;
  readonly value: Program;
}

interface Annotated {
  /** Without those that are null or blank. */
  readonly values: [key: string, value: string][];
  readonly failures: string[];
}

const LONGEST_VALUE = 10 * 1024;

export function compileAnnotations(
  annotations: readonly { readonly key: string; readonly valueExpression: string }[],
  expressions: Expressions,
): Annotation[] {
  return annotations.map(({ key, valueExpression }, index) => ({
    key,
    value: expressions.compile(`auditAnnotations[${index}].valueExpression`, valueExpression, "auditAnnotation"),
  }));
}

export function evaluateAnnotations(
  annotations: readonly Annotation[],
  evaluation: Evaluation,
  context: ValidateContext,
): Annotated {
  const annotated: Annotated = { values: [], failures: [] };
  for (const { key, value } of annotations) {
    const result = evaluation.evaluate(value);
    if (typeof result === "string") {
      const text = result.trim().slice(0, LONGEST_VALUE);
      if (text) annotated.values.push([key, text]);
    } else if (result !== null) {
      const error =
        result instanceof CelError ? result : new CelError(`expected a string or null, not ${typeName(result)}`);
      annotated.failures.push(describeFailure(value, error, context));
    }
  }
  return annotated;
}
