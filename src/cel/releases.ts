import type { Node } from "./syntax/tree.ts";

/** A use of something that not every supported release of Kubernetes takes in a new expression. */
export interface Novelty {
  readonly at: number;
  readonly name: string;
  /** The first minor version that takes it. That is one after the first that can run it, to allow a rollback. */
  readonly since: number;
}

const FIRST_RELEASES: readonly (readonly [names: RegExp, minor: number])[] = [
  [/^(?:format\.\w+|fieldSelector|labelSelector)$/, 32],
  [/^(?:first|last|optional\.unwrap|unwrapOpt)$/, 33],
  [/^(?:semver|isSemver)$/, 34],
  [/^(?:slice|flatten|distinct|reverse|sort|sortBy|lists\.range)$/, 35],
];
const TWO_VARIABLES_SINCE = 33;

/** The name of a call must have been resolved. */
export function noveltyOf(node: Node): Novelty | undefined {
  if (node.kind !== "call" && node.kind !== "macro") return undefined;
  const { at, name } = node;
  if (node.kind === "macro" && node.variables.length === 2) {
    return { at, name: "a macro with two variables", since: TWO_VARIABLES_SINCE };
  }
  const since = FIRST_RELEASES.find(([names]) => names.test(name))?.[1];
  return since === undefined ? undefined : { at, name: `${name}()`, since };
}
