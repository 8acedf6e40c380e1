import type { DenyOptions, HookContext } from "../pipeline/plugin.ts";

/** Ends a mutation that cannot go on. Unlike another error, it is the plugin's answer and not its failure. */
export class Refusal extends Error {}

/** Waits for `work`, and turns a `Refusal` into a denial. */
export async function denyOnRefusal(
  work: Promise<void>,
  deny: HookContext<unknown>["deny"],
  options?: DenyOptions,
): Promise<void> {
  try {
    await work;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    deny(error.message, options);
  }
}
