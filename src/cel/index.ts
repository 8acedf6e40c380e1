export { CompileError } from "./compile-error.ts";
export { COST_BUDGET, Evaluation } from "./evaluation.ts";
export { type Authorize, authorizerBindings } from "./libraries/authorizer.ts";
export { toApplyConfiguration, toJsonPatch } from "./patches.ts";
export { MATCH_COST_BUDGET, PolicyCompiler, type Role } from "./policy.ts";
export type { Program } from "./program.ts";
export { CelError, typeName, type Value } from "./values/value.ts";
