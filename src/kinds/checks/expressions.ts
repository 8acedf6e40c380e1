import { CompileError, ExpressionFault } from "../../cel/compile-error.ts";
import type { Program } from "../../cel/program.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import type { Write } from "../strategy.ts";

/** What decides which parts of CEL an object may use. */
export type ExpressionWrite = Pick<Write<unknown>, "old" | "server">;

const SYNTAX: Record<string, string> = {
  twoVariableMacros: "a macro with two variables",
  backticks: "a name in backticks",
};

/** Returns the program, or reports why there is none. Without a `write`, all of CEL may be used. */
export function checkCompiles(
  field: string,
  compile: () => Program,
  errors: FieldErrors,
  write?: ExpressionWrite,
): Program | undefined {
  try {
    const program = compile();
    return !write || checkRelease(field, program, write, errors) ? program : undefined;
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    if (error.isInConstant) errors.add("InternalError", field, error.message);
    else errors.invalid(field, undefined, error.message);
    return undefined;
  }
}

/** Gives whether the server is new enough for the expression. It does not ask that of one that is already stored. */
export function checkRelease(
  field: string,
  { source, uses }: Program,
  { old, server }: ExpressionWrite,
  errors: FieldErrors,
): boolean {
  const newer = uses.find(({ library }) => !server.celLibraries.has(library));
  if (!newer || holdsText(old, source)) return true;
  const what = SYNTAX[newer.library] ?? `${newer.name}()`;
  const problem = `Kubernetes 1.${server.minor} does not take ${what} in a new expression`;
  errors.invalid(field, undefined, new CompileError(source, new ExpressionFault(newer.at, problem)).message);
  return false;
}

function holdsText(value: unknown, text: string): boolean {
  if (typeof value !== "object" || value === null) return value === text;
  return Object.values(value).some((item) => holdsText(item, text));
}
