import type { Implementation, Run } from "../../../cel/libraries/library.ts";
import type { Scope } from "../../../cluster/reader.ts";
import type { ValidateContext } from "../../../pipeline/plugin.ts";

/** The binding's name. No expression can spell it. */
export const HOST = "@host";

/** So an expression can wait for 500 answers, each of which starts it again. */
const WAITING_COST = 2000;

/** What Kyverno's functions can reach, for one policy in one request. */
export interface Host {
  readonly context: ValidateContext;
  /** Of a namespaced policy, which can look at no other. */
  readonly namespace: string;
  /** What each GlobalContextEntry lists. */
  readonly entries: ReadonlyMap<string, Scope>;
  /** How many random texts this evaluation has made, so that a replay makes the same. */
  randomCount: number;
}

/** A function whose first parameter is the Host. */
export function hosted(run: Run): Implementation {
  return { run, binding: HOST };
}

/** The same for one that may wait. */
export function waiting(run: Run): Implementation {
  return { run, binding: HOST, cost: () => WAITING_COST };
}

/** Kyverno 1.18 added `resource.get` beside `resource.Get`, and so on. */
export function inBothCases<T>(functions: { readonly [signature: string]: T }): { [signature: string]: T } {
  const entries = Object.entries(functions).flatMap(([signature, definition]) => [
    [signature, definition],
    [signature.replace(/\.[A-Z]/, (start) => start.toLowerCase()), definition],
  ]);
  return Object.fromEntries(entries);
}
