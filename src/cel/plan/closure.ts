import type { CelEnvironment } from "../environment.ts";
import type { Closure } from "../program.ts";
import type { Node } from "../syntax/tree.ts";
import type { Value } from "../values/value.ts";

/** Where a macro puts the value of a variable for its body to read. */
export interface Slot {
  value: Value;
}

/** What the plan of one node needs from the planner. */
export interface Planner {
  readonly environment: CelEnvironment;
  plan(node: Node): Closure;
  /** For an index, or a branch of `?:`, where the server does not charge for reading a variable. */
  planInner(node: Node): Closure;
  slotOf(name: string): Slot | undefined;
  /** Plans with a new slot for each name. */
  binding<T>(names: readonly string[], plan: (slots: readonly Slot[]) => T): T;
}

export function constant(value: Value): Closure {
  return Object.assign(() => value, { constant: value });
}
