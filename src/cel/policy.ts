import { compile } from "./compile.ts";
import type { CelEnvironment } from "./environment.ts";
import { BASE_LIBRARIES } from "./libraries/base.ts";
import { jsonPatchLibrary } from "./libraries/kubernetes/json-patch.ts";
import type { Program } from "./program.ts";
import { BOOL, DYN, INT, named, objectType, STRING, type Type } from "./types.ts";

/** What an expression of a policy is for. That decides its result, and what it can use. */
export type Role = "condition" | "message" | "auditAnnotation" | "applyConfiguration" | "jsonPatch";

/** The budget of a policy's match conditions. */
export const MATCH_COST_BUDGET = 2_500_000;

const MUTATION_LIBRARIES = BASE_LIBRARIES.with({ jsonPatch: jsonPatchLibrary });

const RESULTS: Record<Role, readonly Type[]> = {
  condition: [BOOL],
  message: [STRING],
  auditAnnotation: [STRING, named("null")],
  applyConfiguration: [named("Object")],
  jsonPatch: [named("list", named("JSONPatch"))],
};

/** Compiles the expressions of one admission policy. Both methods throw a CompileError. */
export class PolicyCompiler {
  readonly #declared: ReadonlyMap<string, Type>;
  readonly #withAuthorizer: ReadonlyMap<string, Type>;
  readonly #composed = new Map<string, Program>();

  constructor({ hasParams }: { readonly hasParams: boolean }) {
    const declared = { object: DYN, oldObject: DYN, request: requestType(), namespaceObject: namespaceType() };
    this.#declared = new Map(Object.entries(hasParams ? { ...declared, params: DYN } : declared));
    this.#withAuthorizer = new Map(this.#declared)
      .set("authorizer", named("Authorizer"))
      .set("authorizer.requestResource", named("ResourceCheck"));
  }

  /** Offers `variables.<name>` to what is compiled after it. */
  defineVariable(name: string, source: string): Program {
    const program = compile(source, {
      libraries: BASE_LIBRARIES,
      declared: this.#withAuthorizer,
      composed: this.#composed,
    });
    this.#composed.set(name, program);
    return program;
  }

  /** The result may still be of another type than the role's, if it comes from `object` or `params`. */
  compile(source: string, role: Role): Program {
    const isMutation = role === "applyConfiguration" || role === "jsonPatch";
    const environment: CelEnvironment = {
      libraries: isMutation ? MUTATION_LIBRARIES : BASE_LIBRARIES,
      declared: role === "message" ? this.#declared : this.#withAuthorizer,
      composed: this.#composed,
      isMutation,
    };
    return compile(source, environment, RESULTS[role]);
  }
}

const STRINGS = named("list", STRING);

function requestType(): Type {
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
