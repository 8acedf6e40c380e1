import type { Type } from "./types.ts";
import type { Value } from "./values/value.ts";

/** A compiled expression, for an Evaluation to run. */
export interface Program {
  readonly source: string;
  readonly type: Type;
  /** The declared variables that it can read, itself or through composed variables. */
  readonly reads: ReadonlySet<string>;
  /** Its own calls of functions and macros. */
  readonly uses: readonly Use[];
  /** How deep running it recurses. */
  readonly height: number;
  readonly closure: Closure;
}

/** One call, as it is written. */
export interface Use {
  /** An offset of the source. */
  readonly at: number;
  readonly name: string;
  readonly library: string;
  /** Each argument's value, where it is a literal. The receiver of a method comes first. */
  readonly literals: readonly (Value | undefined)[];
}

/** What a running expression can reach. */
export interface Activation {
  readonly bindings: { readonly [name: string]: unknown };
  /** The value of a composed variable. */
  composed(name: string, program: Program): Value;
}

/** A compiled node. */
export interface Closure {
  (activation: Activation): Value;
  /** Present if the closure always gives this value, and costs nothing. */
  readonly constant?: Value;
}
