import { CompileError } from "../../cel/index.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";

/** Returns the program, or reports why there is none. */
export function checkCompiles<T>(field: string, compile: () => T, errors: FieldErrors): T | undefined {
  try {
    return compile();
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    errors.invalid(field, undefined, error.message);
    return undefined;
  }
}
