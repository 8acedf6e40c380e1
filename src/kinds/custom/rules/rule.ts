import { compile } from "../../../cel/compile.ts";
import { CompileError, ExpressionFault } from "../../../cel/compile-error.ts";
import type { CelEnvironment } from "../../../cel/environment.ts";
import { BASE_LIBRARIES } from "../../../cel/libraries/base.ts";
import type { Program } from "../../../cel/program.ts";
import { BOOL, named, STRING, type Type } from "../../../cel/types.ts";
import type { Schema, ValidationRule } from "../../../schema/node.ts";
import { resolveFieldPath } from "./field-path.ts";

/** One of `x-kubernetes-validations`, compiled. */
export interface Rule {
  readonly written: ValidationRule;
  readonly environment: CelEnvironment;
  readonly condition: Program | CompileError;
  readonly message: Program | CompileError | undefined;
  /** It reads `oldSelf`. */
  readonly isTransition: boolean;
  /** From the rule's node to the field that is blamed. */
  readonly fieldPath: string | undefined;
}

export function compileRule(written: ValidationRule, schema: Schema, self: Type): Rule {
  const oldSelf = written.optionalOldSelf ? named("optional", self) : self;
  const environment = { libraries: BASE_LIBRARIES, declared: new Map(Object.entries({ self, oldSelf })) };
  const attempt = (source: string, result: Type): Program | CompileError => {
    try {
      const program = compile(source, environment, [result]);
      if (program.type.name !== "dyn") return program;
      return new CompileError(
        source,
        new ExpressionFault(0, `the result must be ${result.name}, but is dyn: use ${result.name}()`),
      );
    } catch (error) {
      if (error instanceof CompileError) return error;
      throw error;
    }
  };
  const condition = attempt(written.rule ?? "", BOOL);
  return {
    written,
    environment,
    condition,
    message: written.messageExpression ? attempt(written.messageExpression, STRING) : undefined,
    isTransition: !(condition instanceof CompileError) && condition.reads.has("oldSelf"),
    fieldPath: resolveFieldPath(written.fieldPath ?? "", schema),
  };
}
