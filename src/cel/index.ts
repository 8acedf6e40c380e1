export { CompileError } from "./compile-error.ts";
export { COST_BUDGET, Evaluation } from "./evaluation.ts";
export { authorizerBindings } from "./libraries/kubernetes/authorizer.ts";
export { type Initialisers, NestedInitialiser, toApplyConfiguration, toJsonPatch } from "./patches.ts";
export { type Dialect, MATCH_COST_BUDGET, PolicyCompiler, type Role } from "./policy.ts";
export type { Program, Use } from "./program.ts";
export { awaited, Replay } from "./replay.ts";
export { CelError, typeName, type Value } from "./values/value.ts";
