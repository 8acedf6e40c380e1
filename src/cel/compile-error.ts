const EXCERPT_RADIUS = 60;

/** A fault at an offset of the source. `compile` turns it into a CompileError. */
export class Fault {
  readonly at: number;
  readonly problem: string;

  constructor(at: number, problem: string) {
    this.at = at;
    this.problem = problem;
  }
}

/** An expression that cannot be loaded. The message gives the line and column, and points at the place. */
export class CompileError extends Error {
  override readonly name = "CompileError";

  constructor(source: string, { at, problem }: Fault) {
    const lines = source.slice(0, at).split("\n");
    const before = [...(lines.at(-1) ?? "").replaceAll("\t", " ")];
    const after = source.slice(at, at + EXCERPT_RADIUS).split(/[\r\n]/, 1)[0];
    const lead = before.length > EXCERPT_RADIUS ? ["…", ...before.slice(-EXCERPT_RADIUS)] : before;
    const excerpt = `  | ${lead.join("")}${after}\n  | ${" ".repeat(lead.length)}^`;
    super(`line ${lines.length}, column ${before.length + 1}: ${problem}\n${excerpt}`);
  }
}
