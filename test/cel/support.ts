import { compile } from "../../src/cel/compile.ts";
import { CelError, Evaluation, type Value } from "../../src/cel/index.ts";
import { BASE_LIBRARIES } from "../../src/cel/libraries/base.ts";
import { DYN } from "../../src/cel/types.ts";

/** Compiles and runs an expression, with each binding declared as dyn. */
export function evaluate(source: string, bindings: Record<string, unknown> = {}): Value {
  const declared = new Map(Object.keys(bindings).map((name) => [name, DYN]));
  return new Evaluation(bindings).evaluate(compile(source, { libraries: BASE_LIBRARIES, declared }));
}

/** The message of the error that an expression gives, or else its value. */
export function outcome(source: string, bindings?: Record<string, unknown>): Value {
  const value = evaluate(source, bindings);
  return value instanceof CelError ? value.message : value;
}
