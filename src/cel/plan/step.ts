import type { Environment } from "../check/environment.ts";
import type { Program } from "../program.ts";
import type { Node } from "../syntax/tree.ts";
import type { Value } from "../values/value.ts";

/** What a running expression can reach. */
export interface Scope {
  readonly bindings: { readonly [name: string]: unknown };
  /** The value of a composed variable. */
  composed(name: string, program: Program): Value;
}

/** A compiled node. */
export interface Step {
  (scope: Scope): Value;
  /** Present if the step always gives this value, and costs nothing. */
  readonly constant?: Value;
}

/** Where a macro puts the value of a variable for its body to read. */
export interface Slot {
  value: Value;
}

/** What the plan of one node needs from the planner. */
export interface Planner {
  readonly environment: Environment;
  plan(node: Node): Step;
  /** For an index, or a branch of `?:`, where the server does not charge for reading a variable. */
  planInner(node: Node): Step;
  slotOf(name: string): Slot | undefined;
  /** Plans with a new slot for each name. */
  binding<T>(names: readonly string[], plan: (slots: readonly Slot[]) => T): T;
}

export function constant(value: Value): Step {
  return Object.assign(() => value, { constant: value });
}
