import type { Evaluation } from "../../cel/index.ts";
import type { KubeObject } from "../../kube/objects.ts";
import type { ValidateContext } from "../../pipeline/plugin.ts";
import { type Condition, testConditions } from "../policy/parts/conditions.ts";
import type { Expressions } from "../policy/parts/expressions.ts";
import type { ExceptionSpec } from "./spec.ts";

/** A PolicyException, as it was loaded. */
export interface Exception {
  readonly resource: KubeObject;
  readonly spec: ExceptionSpec;
}

/** The same, compiled for one policy. */
export interface CompiledException {
  readonly name: string;
  readonly spec: ExceptionSpec;
  readonly priority: number;
  readonly expressions: Expressions;
  readonly conditions: readonly Condition[];
}

/** What a policy reads as `exceptions`. */
export interface Allowances {
  readonly allowedImages: readonly string[];
  readonly allowedValues: readonly string[];
}

export const NO_ALLOWANCES: Allowances = { allowedImages: [], allowedValues: [] };

const PRIORITY_LABEL = "polex.kyverno.io/priority";

export function compileException({ resource, spec }: Exception, expressions: Expressions): CompiledException {
  const { name = "", namespace, labels } = resource.metadata;
  return {
    name: namespace ? `${namespace}/${name}` : name,
    spec,
    priority: Number(labels?.[PRIORITY_LABEL]) || 0,
    expressions,
    conditions: expressions.conditions(spec.matchConditions),
  };
}

interface Excuses {
  /** The exception that lifts the policy, if one does. */
  readonly exemption: CompiledException | undefined;
  readonly allowances: Allowances;
  /** An exception that could not be evaluated excuses nothing. */
  readonly failure: string | undefined;
}

/** An exception with images or values only hands them to the policy. Any other lifts it. */
export function excusesFrom(
  exceptions: readonly CompiledException[],
  evaluation: Evaluation,
  context: ValidateContext,
): Excuses {
  const now = context.now().getTime();
  const tested = exceptions
    .filter(({ spec: { expiresAt } }) => !expiresAt || expiresAt > now)
    .map((exception) => ({ exception, result: testConditions(exception.conditions, evaluation, context) }));
  const matching = tested.filter(({ result }) => result === true).map(({ exception }) => exception);
  const whole = matching.filter(({ spec }) => spec.images.length + spec.allowedValues.length === 0);
  const failed = tested.find(({ result }) => typeof result === "string");
  return {
    exemption: whole.sort((a, b) => b.priority - a.priority)[0],
    allowances: {
      allowedImages: matching.flatMap(({ spec }) => spec.images),
      allowedValues: matching.flatMap(({ spec }) => spec.allowedValues),
    },
    failure: failed && `the PolicyException '${failed.exception.name}' failed: ${failed.result}`,
  };
}
