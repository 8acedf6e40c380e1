import { check } from "./check/checker.ts";
import { Inference } from "./check/inference.ts";
import { CompileError, ExpressionFault } from "./compile-error.ts";
import type { CelEnvironment } from "./environment.ts";
import { plan } from "./plan/planner.ts";
import type { Program } from "./program.ts";
import { parse } from "./syntax/parser.ts";
import { describe, type Type } from "./types.ts";

/** Throws a CompileError, also if the result cannot be of any of the `results`. */
export function compile(source: string, environment: CelEnvironment, results: readonly Type[] = []): Program {
  try {
    const { tree, type, reads, uses, height, faults } = check(parse(source), environment);
    if (faults[0]) throw faults[0];
    if (results.length > 0 && !results.some((result) => new Inference().unify([type], [result]))) {
      throw new ExpressionFault(
        0,
        `the result must be ${results.map(describe).join(" or ")}, but is ${describe(type)}`,
      );
    }
    return { source, type, reads, uses, height, closure: plan(tree, environment) };
  } catch (error) {
    throw error instanceof ExpressionFault ? new CompileError(source, error) : error;
  }
}
