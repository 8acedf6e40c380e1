import { CompileError, type Dialect, PolicyCompiler, type Program, type Role, type Use } from "../../../cel/index.ts";
import type { KubeObject } from "../../../kube/objects.ts";
import { ResourceError, UnsupportedError } from "../../../kube/resource-error.ts";
import type { RuleSource } from "../../../pipeline/findings.ts";
import type { Condition } from "./conditions.ts";

interface Named {
  readonly name: string;
  readonly expression: string;
}

/** Compiles the expressions of one resource, and notes what they need. A fault names the resource and the field. */
export class Expressions {
  readonly resource: KubeObject;
  readonly uses: { readonly field: string; readonly use: Use }[] = [];
  // A CEL variable that none of them reads is never looked up or built.
  usesAuthorizer = false;
  usesNamespace = false;
  usesRequest = false;
  readonly #compiler: PolicyCompiler;
  readonly #root: string;

  /** Every `field` below starts at `root`. */
  constructor(resource: KubeObject, dialect: Dialect, root = "spec") {
    this.resource = resource;
    this.#compiler = new PolicyCompiler(dialect);
    this.#root = root;
  }

  compile(field: string, source: string, role: Role): Program {
    const program = this.#at(field, () => this.#compiler.compile(source, role));
    const { reads } = program;
    this.usesAuthorizer ||= reads.has("authorizer") || reads.has("authorizer.requestResource");
    this.usesNamespace ||= reads.has("namespaceObject");
    this.usesRequest ||= reads.has("request");
    return program;
  }

  /** Offers each as `variables.<name>` to what is compiled after it. */
  defineVariables(variables: readonly Named[]): void {
    for (const [index, { name, expression }] of variables.entries()) {
      this.#at(`variables[${index}].expression`, () => this.#compiler.defineVariable(name, expression));
    }
  }

  conditions(conditions: readonly Named[], field = "matchConditions"): Condition[] {
    return conditions.map(({ name, expression }, index) => ({
      name,
      test: this.compile(`${field}[${index}].expression`, expression, "condition"),
    }));
  }

  sourceAt(field: string): RuleSource {
    const { kind, metadata } = this.resource;
    return { kind, name: metadata.name as string, field: `${this.#root}.${field}` };
  }

  #at(relative: string, compile: () => Program): Program {
    const field = `${this.#root}.${relative}`;
    try {
      const program = compile();
      for (const use of program.uses) this.uses.push({ field, use });
      return program;
    } catch (error) {
      if (!(error instanceof CompileError)) throw error;
      throw new (error.isUnknownFunction ? UnsupportedError : ResourceError)(this.resource, field, error.message);
    }
  }
}
