import { check } from "./check/checker.ts";
import type { Environment } from "./check/environment.ts";
import { Inference } from "./check/inference.ts";
import { describe, type Type } from "./check/types.ts";
import { CompileError, Fault } from "./compile-error.ts";
import { plan } from "./plan/planner.ts";
import type { Step } from "./plan/step.ts";
import type { Novelty } from "./releases.ts";
import { parse } from "./syntax/parser.ts";

/** A compiled expression, for an Evaluation to run. */
export interface Program {
  readonly source: string;
  readonly type: Type;
  /** The declared variables that it can read, itself or through composed variables. */
  readonly reads: ReadonlySet<string>;
  /** How deep running it recurses. */
  readonly height: number;
  /** Of all that it uses, what Kubernetes added last. */
  readonly newest: Novelty | undefined;
  readonly step: Step;
}

/** Throws a CompileError, also if the result cannot be of any of the `results`. */
export function compile(source: string, environment: Environment, results: readonly Type[] = []): Program {
  try {
    const { tree, type, reads, height, newest, faults } = check(parse(source), environment);
    if (faults[0]) throw faults[0];
    if (results.length > 0 && !results.some((result) => new Inference().unify([type], [result]))) {
      throw new Fault(0, `the result must be ${results.map(describe).join(" or ")}, but is ${describe(type)}`);
    }
    return { source, type, reads, height, newest, step: plan(tree, environment) };
  } catch (error) {
    throw error instanceof Fault ? new CompileError(source, error) : error;
  }
}
