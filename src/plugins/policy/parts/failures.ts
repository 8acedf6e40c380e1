import type { CelError, Program } from "../../../cel/index.ts";
import type { ValidateContext } from "../../../pipeline/plugin.ts";

export function describeFailure({ source }: Program, { message }: CelError, context: ValidateContext): string {
  return `expression '${source}' resulted in error: ${context.errorText(message)}`;
}

/** Under `failurePolicy: Ignore` a failure changes nothing, but it leaves a trace. */
export function ignore(context: ValidateContext, problem: string): void {
  context.explain(`ignored: ${problem}`);
  context.audit("failed-open", "an expression or lookup failed, and the failure policy is Ignore");
}
