import { compile } from "../../cel/compile.ts";
import { CelError, Evaluation } from "../../cel/index.ts";
import { BASE_LIBRARIES } from "../../cel/libraries/base.ts";
import { BOOL, DYN } from "../../cel/types.ts";
import type { Claim } from "./evidence.ts";

/** A CEL condition on an attestation. The result gives why a claim does not meet it, if it does not. */
export function compileCondition(source: string): (claim: Claim) => string | undefined {
  const declared = new Map(Object.entries({ statement: DYN, predicate: DYN }));
  const program = compile(source, { libraries: BASE_LIBRARIES, declared }, [BOOL]);
  return ({ statement }) => {
    const result = new Evaluation({ statement, predicate: statement.predicate ?? null }).evaluate(program);
    if (result === true) return undefined;
    return `it does not meet the condition ${source.trim()}${result instanceof CelError ? ` (${result.message})` : ""}`;
  };
}
