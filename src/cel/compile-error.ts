const EXCERPT_RADIUS = 60;

/** A fault at an offset of the source. `compile` turns it into a CompileError. */
export class ExpressionFault {
  readonly at: number;
  readonly problem: string;
  /** The server meets it only as it computes a constant, after its checks, and calls that an internal error. */
  readonly isInConstant: boolean;

  constructor(at: number, problem: string, isInConstant = false) {
    this.at = at;
    this.problem = problem;
    this.isInConstant = isInConstant;
  }
}

/** It may exist in another engine, or in a later release. */
export class UnknownFunction extends ExpressionFault {}

/** An expression that cannot be loaded. The message gives the line and column, and points at the place. */
export class CompileError extends Error {
  override readonly name = "CompileError";
  readonly isInConstant: boolean;
  readonly isUnknownFunction: boolean;

  constructor(source: string, fault: ExpressionFault) {
    const { at, problem, isInConstant } = fault;
    const lines = source.slice(0, at).split("\n");
    const before = [...(lines.at(-1) ?? "").replaceAll("\t", " ")];
    const after = source.slice(at, at + EXCERPT_RADIUS).split(/[\r\n]/, 1)[0];
    const lead = before.length > EXCERPT_RADIUS ? ["…", ...before.slice(-EXCERPT_RADIUS)] : before;
    const excerpt = `  | ${lead.join("")}${after}\n  | ${" ".repeat(lead.length)}^`;
    super(`line ${lines.length}, column ${before.length + 1}: ${problem}\n${excerpt}`);
    this.isInConstant = isInConstant;
    this.isUnknownFunction = fault instanceof UnknownFunction;
  }
}
