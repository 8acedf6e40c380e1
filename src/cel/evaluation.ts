import type { Activation, Program } from "./program.ts";
import { charge, LimitError, meter } from "./values/meter.ts";
import { CelError, type Value } from "./values/value.ts";

/** What the API server lets the expressions of one policy binding, or the rules of one custom object, cost in all. */
export const COST_BUDGET = 10_000_000;

/** Runs programs against one set of bindings, within one budget. Each composed variable is computed at most once. */
export class Evaluation implements Activation {
  /** JSON, which is read in place and only on use. `undefined` is an error: bind `null` for "none". */
  bindings: Activation["bindings"];
  #budget: number;
  #work = 0;
  #composed: Map<Program, Value> | undefined;

  constructor(bindings: Activation["bindings"], budget: number = COST_BUDGET) {
    this.bindings = bindings;
    this.#budget = budget;
  }

  /** What is left of the budget. Once it is below zero, every result is an error. */
  get remaining(): number {
    return this.#budget;
  }

  /** Gives a value or a CelError. A program that may have to wait is evaluated within `Replay.run`. */
  evaluate(program: Program): Value {
    const { cost, work } = meter;
    meter.work = this.#work;
    meter.listings = undefined;
    try {
      return this.#run(program);
    } finally {
      this.#work = meter.work;
      meter.cost = cost;
      meter.work = work;
    }
  }

  composed(name: string, program: Program): Value {
    let value = (this.#composed ??= new Map()).get(program);
    if (value !== undefined) return value;
    // A variable has a cost limit of its own.
    const { cost } = meter;
    value = this.#run(program);
    meter.cost = cost;
    if (value instanceof CelError) value = new CelError(`variables.${name}: ${value.message}`);
    this.#composed.set(program, value);
    return value;
  }

  #run({ closure }: Program): Value {
    if (this.#budget < 0) return overBudget();
    meter.cost = 0;
    let value: Value;
    try {
      value = closure(this);
      charge(0);
    } catch (error) {
      if (!(error instanceof LimitError)) throw error;
      value = error;
    }
    this.#budget -= meter.cost;
    return this.#budget < 0 ? overBudget() : value;
  }
}

function overBudget(): CelError {
  return new LimitError("the expressions together ran out of cost budget");
}
