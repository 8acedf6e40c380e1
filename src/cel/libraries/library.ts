import type { CelError, Value } from "../values/value.ts";

/** It is called only with arguments of the signature's types, and never with an error. */
export type Run = (...args: never[]) => Value;

export interface Implementation {
  /** Absent on an operator, which the planner runs itself. */
  readonly run?: Run;
  /** What the API server charges for the call, if not 1. */
  readonly cost?: (...args: never[]) => number;
  /** What the server charges instead if the arguments' static types fit other overloads as well. */
  readonly costIfAmbiguous?: (...args: never[]) => number;
  /** Makes `run` for a second argument that is constant text. An error refuses the expression. */
  readonly specialise?: (second: string) => Run | CelError;
  /** `run` gets this binding of the evaluation before its arguments. All overloads of a function name the same. */
  readonly binding?: string;
  /** For `orValue`: the fallback also stands in for an error. */
  readonly absorbsErrors?: boolean;
}

export type Definition = Run | Implementation;

/** By signature: `name(int, list(A)): A` for a function, `(string).name(int): bool` for a method. */
export interface Library {
  readonly [signature: string]: Definition;
}

export const ORDERED_TYPES = ["int", "uint", "double", "bool", "duration", "timestamp", "string", "bytes"];

/** The union of a library for each item. */
export function forEach<T>(items: readonly T[], declare: (item: T) => Library): Library {
  return Object.assign({}, ...items.map(declare));
}

/** Only allows the macros: syntax/macros.ts reads them, and plan/macros.ts runs them. */
export function macros(variableCount: number, names: readonly string[]): Library {
  return forEach(names, (name) => ({ [macroKey(name, variableCount)]: {} }));
}

/** No function can have such a name. */
export function macroKey(name: string, variableCount: number): string {
  return `macro ${name}/${variableCount}`;
}
