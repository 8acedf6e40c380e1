/**
 * The first minor version that takes each of CEL's later libraries in a new expression. That is one after the first
 * that can run it, to allow a rollback.
 */
const FIRST_TAKEN_IN: { readonly [library: string]: number } = {
  format: 32,
  authorizerSelectors: 32,
  optionalLists: 33,
  twoVariableMacros: 33,
  semver: 34,
  listTools: 35,
  // Not a library: it came with the parser, so nothing delays it.
  backticks: 37,
  includes: 38,
};

/** The libraries that a release takes in a new expression, by their names in src/cel/libraries/base.ts. */
export interface CelLibraries {
  has(library: string): boolean;
}

export function celLibrariesOf(minor: number): CelLibraries {
  return { has: (library) => (FIRST_TAKEN_IN[library] ?? 0) <= minor };
}
