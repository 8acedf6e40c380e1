export { CompileError } from "./compile-error.ts";
export { COST_BUDGET, Evaluation } from "./evaluation.ts";
export { authorizerBindings } from "./libraries/kubernetes/authorizer.ts";
export { toApplyConfiguration, toJsonPatch } from "./patches.ts";
export { MATCH_COST_BUDGET, PolicyCompiler, type Role } from "./policy.ts";
export type { Program } from "./program.ts";
export { Replay } from "./replay.ts";
export { CelError, typeName, type Value } from "./values/value.ts";
