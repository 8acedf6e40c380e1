import { compile } from "./compile.ts";
import { CompileError, ExpressionFault } from "./compile-error.ts";
import type { CelEnvironment } from "./environment.ts";
import { BASE_LIBRARIES } from "./libraries/base.ts";
import { jsonPatchLibrary } from "./libraries/kubernetes/json-patch.ts";
import type { Libraries } from "./libraries/libraries.ts";
import type { Program } from "./program.ts";
import { BOOL, DYN, describe, INT, named, objectType, STRING, type Type } from "./types.ts";

/** What an expression of a policy is for. That decides its result, and what it can use. */
export type Role = "condition" | "message" | "auditAnnotation" | "applyConfiguration" | "jsonPatch" | "images";

/** The budget of a policy's match conditions. */
export const MATCH_COST_BUDGET = 2_500_000;

const MUTATION_LIBRARIES = BASE_LIBRARIES.with({ jsonPatch: jsonPatchLibrary });

const RESULTS: Record<Role, readonly Type[]> = {
  condition: [BOOL],
  message: [STRING],
  auditAnnotation: [STRING, named("null")],
  applyConfiguration: [named("Object")],
  jsonPatch: [named("list", named("JSONPatch"))],
  images: [named("list", STRING)],
};

/** How one engine sets CEL up for its policies. The API server needs only `hasParams`. */
export interface Dialect {
  readonly hasParams?: boolean;
  readonly libraries?: Libraries;
  /** Variables beyond the API server's. */
  readonly declared?: { readonly [name: string]: Type };
  readonly requestFields?: { readonly [name: string]: Type };
  /** A result may have the type dyn, which the API server refuses though the meaning is clear. */
  readonly takesDyn?: boolean;
  /** There is no `authorizer`. A result may have the type dyn, a literal may mix types, and a variable may build an Object. */
  readonly isLenient?: boolean;
}

/** The variables that every policy has. */
let common: Dialect["declared"];

/** Compiles the expressions of one policy. Both methods throw a CompileError. */
export class PolicyCompiler {
  readonly #dialect: Dialect;
  readonly #declared: ReadonlyMap<string, Type>;
  readonly #withAuthorizer: ReadonlyMap<string, Type>;
  readonly #composed = new Map<string, Program>();

  constructor(dialect: Dialect) {
    const { hasParams, declared, requestFields, isLenient } = dialect;
    common ??= { object: DYN, oldObject: DYN, request: requestType(), namespaceObject: namespaceType() };
    const request = requestFields && { request: requestType(requestFields) };
    const all = { ...common, ...request, ...(hasParams && { params: DYN }), ...declared };
    const authorizer = { authorizer: named("Authorizer"), "authorizer.requestResource": named("ResourceCheck") };
    this.#dialect = dialect;
    this.#declared = new Map(Object.entries(all));
    this.#withAuthorizer = isLenient ? this.#declared : new Map(Object.entries({ ...all, ...authorizer }));
  }

  /** Offers `variables.<name>` to what is compiled after it. */
  defineVariable(name: string, source: string): Program {
    const program = compile(source, this.#environment(undefined));
    this.#composed.set(name, program);
    return program;
  }

  compile(source: string, role: Role): Program {
    const program = compile(source, this.#environment(role), RESULTS[role]);
    const { type } = program;
    const { isLenient, takesDyn } = this.#dialect;
    if (isLenient || takesDyn || RESULTS[role].some((result) => describe(result) === describe(type))) return program;
    const wanted = RESULTS[role].map(describe).join(" or ");
    const remedy =
      role === "condition" ? "compare it, as with `== true`" : "convert it, as with string(), or build it in place";
    const problem = `the result must be ${wanted}, but is ${describe(type)}, which the API server refuses: ${remedy}`;
    throw new CompileError(source, new ExpressionFault(0, problem));
  }

  #environment(role: Role | undefined): CelEnvironment {
    const { libraries, isLenient = false } = this.#dialect;
    const isMutation = role === "applyConfiguration" || role === "jsonPatch";
    return {
      libraries: libraries ?? (isMutation ? MUTATION_LIBRARIES : BASE_LIBRARIES),
      declared: role === "message" ? this.#declared : this.#withAuthorizer,
      composed: this.#composed,
      isMutation: isMutation || isLenient,
      allowsMixedLiterals: isLenient,
    };
  }
}

const STRINGS = named("list", STRING);

function requestType(more?: Dialect["requestFields"]): Type {
  const kind = objectType("GroupVersionKind", { group: STRING, version: STRING, kind: STRING });
  const resource = objectType("GroupVersionResource", { group: STRING, version: STRING, resource: STRING });
  const extra = named("map", STRING, STRINGS);
  return objectType("AdmissionRequest", {
    kind,
    resource,
    subResource: STRING,
    requestKind: kind,
    requestResource: resource,
    requestSubResource: STRING,
    name: STRING,
    namespace: STRING,
    operation: STRING,
    userInfo: objectType("UserInfo", { username: STRING, uid: STRING, groups: STRINGS, extra }),
    dryRun: BOOL,
    options: DYN,
    ...more,
  });
}

/** As the server declares it. It has `UID` for `uid`, and its timestamps turn out to be strings. */
function namespaceType(): Type {
  const timestamp = named("timestamp");
  const labels = named("map", STRING, STRING);
  const condition = { type: STRING, status: STRING, reason: STRING, message: STRING, lastTransitionTime: timestamp };
  const conditions = named("list", objectType("NamespaceCondition", condition));
  return objectType("Namespace", {
    metadata: objectType("NamespaceMetadata", {
      name: STRING,
      generateName: STRING,
      namespace: STRING,
      labels,
      annotations: labels,
      UID: STRING,
      creationTimestamp: timestamp,
      deletionTimestamp: timestamp,
      deletionGracePeriodSeconds: INT,
      generation: INT,
      resourceVersion: STRING,
      finalizers: STRINGS,
    }),
    spec: objectType("NamespaceSpec", { finalizers: STRINGS }),
    status: objectType("NamespaceStatus", { phase: STRING, conditions }),
  });
}
