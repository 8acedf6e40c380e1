import { suggest } from "../../kube/suggest.ts";
import { ExpressionFault, UnknownFunction } from "../compile-error.ts";
import { type CelEnvironment, COMPOSED, composedType, structType } from "../environment.ts";
import { formatProblem } from "../libraries/extensions/text-format.ts";
import type { Overload } from "../libraries/libraries.ts";
import { macroKey } from "../libraries/library.ts";
import type { Use } from "../program.ts";
import type { Call, Item, Macro, Name, Node, Select, StructLiteral } from "../syntax/tree.ts";
import { dottedName, typeOf } from "../syntax/tree.ts";
import { BOOL, DYN, describe, named, TYPE_NAMES, type Type } from "../types.ts";
import { TypeValue, typeName } from "../values/value.ts";
import { Inference, sameType } from "./inference.ts";
import { resultOf, type Typing, variablesOf } from "./macros.ts";
import { signature } from "./signature.ts";

/** Of the tree, and of the composed variables under it. Checking and evaluating both recurse this deep. */
const MAX_HEIGHT = 600;

export interface Checked {
  /** With names resolved, and with types and overloads. It can be planned even if there are faults. */
  readonly tree: Node;
  readonly type: Type;
  readonly reads: ReadonlySet<string>;
  readonly height: number;
  readonly uses: readonly Use[];
  readonly faults: readonly ExpressionFault[];
}

export function check(tree: Node, environment: CelEnvironment): Checked {
  return new Checker(environment).whole(tree);
}

class Checker {
  readonly #environment: CelEnvironment;
  readonly #inference = new Inference();
  readonly #faults: ExpressionFault[] = [];
  readonly #reads = new Set<string>();
  readonly #uses: Use[] = [];
  /** The variables of the enclosing macros, innermost last. */
  readonly #locals: [name: string, type: Type][] = [];
  /** Checks that wait until every type is known. */
  readonly #deferred: (() => void)[] = [];
  #depth = 0;
  #height = 0;
  #enclosingFormats = 0;

  readonly #typing: Typing = {
    inference: this.#inference,
    require: (node, wanted) => this.#require(node, wanted),
    requireOpen: ({ at }, type, wanted) => {
      if (!this.#isOpen(type)) this.#fault(at, `expected ${wanted}, but this is of type ${this.#shown(type)}`);
    },
  };

  constructor(environment: CelEnvironment) {
    this.#environment = environment;
  }

  whole(root: Node): Checked {
    const tree = this.#visit(root);
    for (const run of this.#deferred) run();
    const type = this.#settled(typeOf(tree));
    return { tree, type, reads: this.#reads, height: this.#height, uses: this.#uses, faults: this.#faults };
  }

  #visit(written: Node): Node {
    this.#reach(written, ++this.#depth);
    const node = this.#resolveName(written);
    node.type = this.#infer(node);
    this.#depth--;
    return node;
  }

  #reach(node: Node, height: number): void {
    if (height > MAX_HEIGHT)
      throw new ExpressionFault(node.at, `the expression is more than ${MAX_HEIGHT} operations deep`);
    this.#height = Math.max(this.#height, height);
  }

  /** `authorizer.requestResource` is one variable, and `net.IP` a type. */
  #resolveName(node: Node): Node {
    const name = dottedName(node, 3);
    if (!name || this.#local(name)) return node;
    if (this.#environment.declared.has(name)) return { kind: "name", at: node.at, name };
    const type = TYPE_NAMES.get(name);
    return type ? { kind: "literal", at: node.at, value: new TypeValue(type) } : node;
  }

  #infer(node: Node): Type {
    switch (node.kind) {
      case "literal":
        return named(typeName(node.value));
      case "name":
        return this.#variable(node);
      case "select":
        return this.#select(node);
      case "call":
        return this.#call(node);
      case "macro":
        return this.#macro(node);
      case "struct":
        return this.#struct(node);
      case "list":
        return named("list", this.#common(node.items));
      case "map": {
        const keys = node.entries.map(({ key }) => ({ value: key, isOptional: false }));
        const type = named("map", this.#common(keys), this.#common(node.entries));
        for (const [index, entry] of node.entries.entries()) entry.key = keys[index]?.value ?? entry.key;
        return type;
      }
    }
  }

  #local(name: string): Type | undefined {
    return this.#locals.findLast(([local]) => local === name)?.[1];
  }

  #isVariable(name: string): boolean {
    return name === COMPOSED || this.#environment.declared.has(name) || this.#local(name) !== undefined;
  }

  #variable(node: Name, field?: string): Type {
    const { name } = node;
    const { declared, composed } = this.#environment;
    const local = this.#local(name);
    if (local) return local;
    if (name === COMPOSED && composed) {
      for (const program of field === undefined ? composed.values() : [composed.get(field)]) {
        this.#reach(node, this.#depth + 2 + (program?.height ?? 0));
        for (const read of program?.reads ?? []) this.#reads.add(read);
      }
      return composedType(composed);
    }
    this.#reads.add(name);
    const known = (): string[] => [...declared.keys(), ...this.#locals.map(([each]) => each), COMPOSED];
    return declared.get(name) ?? this.#unknown(node.at, "variable", name, known());
  }

  #select(node: Select): Type {
    const { operand, field } = node;
    this.#noteSpelling(node);
    if (operand.kind === "name" && operand.name === COMPOSED) operand.type = this.#variable(operand, field);
    else node.operand = this.#visit(operand);

    const outer = this.#inference.resolve(typeOf(node.operand));
    const owner = outer.name === "optional" ? param(outer, 0) : outer;
    let type = DYN;
    if (owner.fields) type = this.#field(node.at, owner, field);
    else if (owner.name === "map") type = param(owner, 1);
    else if (!this.#isOpen(owner)) this.#fault(node.at, `a value of type ${this.#shown(owner)} has no fields`);

    if (node.mode === "has") return BOOL;
    return node.mode === "optional" || owner !== outer ? named("optional", type) : type;
  }

  #field(at: number, { name, fields }: Type, field: string): Type {
    const what = name === "Variables" ? "variable" : "field";
    return fields?.get(field) ?? this.#unknown(at, what, field, fields?.keys() ?? []);
  }

  /** Whether the type could be anything. One that is still being inferred is thereby settled as dyn. */
  #isOpen(type: Type): boolean {
    return type.name === "dyn" || (type.name === "?" && this.#inference.unify([DYN], [type]));
  }

  #call(node: Call): Type {
    const { libraries } = this.#environment;
    // `sets.contains(a, b)` reads like a method of `sets`.
    const prefix = node.isMethod && node.args[0] && dottedName(node.args[0], 1);
    if (prefix && libraries.find(`${prefix}.${node.name}`)) {
      node.name = `${prefix}.${node.name}`;
      node.isMethod = false;
      node.args.shift();
    }
    const declared = libraries.find(node.name);
    if (prefix && !declared && !this.#isVariable(prefix)) {
      return this.#unknown(node.at, "function", `${prefix}.${node.name}`, libraries.functionNames());
    }
    const isFormat = node.name === "format";
    if (isFormat) this.#enclosingFormats++;
    node.args = node.args.map((arg) => this.#visit(arg));
    if (isFormat) {
      this.#enclosingFormats--;
      this.#deferred.push(() => this.#formatClauses(node));
    }
    if (node.name === "&&" || node.name === "||") {
      for (const arg of node.args) this.#require(arg, BOOL);
      return BOOL;
    }
    if (!declared) return this.#unknown(node.at, "function", node.name, libraries.functionNames());
    const type = this.#overload(node, declared);
    const [overload] = node.overloads;
    if (overload?.run) this.#use(node, overload, node.args);
    return type;
  }

  #use({ at, name }: Call | Macro, { library }: Overload, args: readonly Node[]): void {
    this.#uses.push({
      at,
      name,
      library,
      literals: args.map((arg) => (arg.kind === "literal" ? arg.value : undefined)),
    });
  }

  #noteSpelling({ at, isBackticked }: Pick<Select, "at" | "isBackticked">): void {
    if (isBackticked) this.#uses.push({ at, name: "`", library: "backticks", literals: [] });
  }

  /** Keeps every overload that the arguments allow. If their results differ, the call's is dyn. */
  #overload(node: Call, declared: readonly Overload[]): Type {
    const types = node.args.map(typeOf);
    const alike = declared.filter(
      ({ isMethod, params }) => isMethod === node.isMethod && params.length === types.length,
    );
    let result: Type | undefined;
    node.overloads = alike.filter((overload) => {
      const variables: Record<string, Type> = { A: this.#inference.fresh(), B: this.#inference.fresh() };
      const fill = ({ name, params }: Type): Type => variables[name] ?? named(name, ...params.map(fill));
      if (!this.#inference.unify(types, overload.params.map(fill))) return false;
      const own = this.#inference.resolve(fill(overload.result));
      result = !result || sameType(result, own) ? own : DYN;
      return true;
    });
    if (result) return result;

    node.overloads = alike;
    const given = signature(
      node.name,
      node.isMethod,
      types.map((type) => this.#settled(type)),
    );
    const offered = declared.map(({ isMethod, params }) => signature(node.name, isMethod, params));
    const hint =
      offered.length <= 4 ? `expected ${offered.join(" or ")}` : "convert a value, as with int() or string()";
    return this.#fault(node.at, `no such overload as ${given}: ${hint}`);
  }

  #formatClauses({ at, args: [template, list] }: Call): void {
    if (template?.kind !== "literal" || typeof template.value !== "string" || list?.kind !== "list") return;
    const problem = formatProblem(
      template.value,
      list.items.map(({ value }) => this.#settled(typeOf(value)).name),
    );
    if (problem) this.#fault(at, problem);
  }

  #macro(node: Macro): Type {
    const [declared] = this.#environment.libraries.find(macroKey(node.name, node.variables.length)) ?? [];
    if (declared) this.#use(node, declared, []);
    else this.#fault(node.at, `unknown function "${node.name}"`);
    node.range = this.#visit(node.range);
    const bound = variablesOf(node, this.#typing);
    this.#locals.push(...node.variables.map((name, index): [string, Type] => [name, bound[index] ?? DYN]));
    if (node.filter) this.#require((node.filter = this.#visit(node.filter)), BOOL);
    node.body = this.#visit(node.body);
    this.#locals.length -= node.variables.length;

    return resultOf(node, bound, this.#typing);
  }

  #struct(node: StructLiteral): Type {
    const type = structType(node.name);
    if (!type) this.#fault(node.at, `unknown type "${node.name}"`);
    else if (!this.#environment.isMutation) this.#fault(node.at, `only a mutation can build ${node.name}{...}`);
    for (const field of node.fields) {
      this.#noteSpelling(field);
      const given = this.#item(field);
      const wanted = type ? this.#field(field.at, type, field.name) : DYN;
      if (!this.#inference.unify([wanted], [given])) this.#mismatch(field.value, wanted, given);
    }
    return type ?? DYN;
  }

  /** The type that the items of a literal share. Outside the arguments of format(), they must share one. */
  #common(items: readonly Item[]): Type {
    const types = items.map((item) => this.#item(item));
    const [first, ...rest] = types;
    if (!first) return this.#inference.fresh();
    const requireAlike = (): void => {
      const wanted = this.#settled(first);
      const odd = types.findIndex((type) => !sameType(wanted, this.#settled(type)));
      const hint = ": the items of a literal need one type, so convert them or wrap each in dyn()";
      if (odd >= 0) this.#mismatch((items[odd] as Item).value, wanted, types[odd] as Type, hint);
    };
    const mayDiffer = this.#enclosingFormats > 0 || this.#environment.allowsMixedLiterals;
    if (!mayDiffer && rest.length > 0) this.#deferred.push(requireAlike);
    return rest.reduce((common, type) => this.#inference.join(common, type), first);
  }

  #item(item: Item): Type {
    item.value = this.#visit(item.value);
    const type = typeOf(item.value);
    if (!item.isOptional || type.name === "dyn") return type;
    return this.#inference.resolve(param(this.#require(item.value, named("optional", this.#inference.fresh())), 0));
  }

  #require(node: Node, wanted: Type): Type {
    if (!this.#inference.unify([typeOf(node)], [wanted])) this.#mismatch(node, wanted, typeOf(node));
    return this.#inference.resolve(wanted);
  }

  #mismatch({ at }: Node, wanted: Type, given: Type, hint = ""): void {
    this.#fault(at, `expected ${this.#shown(wanted)}, but this is of type ${this.#shown(given)}${hint}`);
  }

  #unknown(at: number, what: string, name: string, known: Iterable<string>): Type {
    // Only the first fault is shown, so only it is worth a search.
    const nearest =
      this.#faults.length === 0 &&
      suggest(
        name,
        [...known].filter((each) => each !== name),
      );
    const problem = `unknown ${what} "${name}"${nearest ? `: did you mean "${nearest}"?` : ""}`;
    this.#faults.push(what === "function" ? new UnknownFunction(at, problem) : new ExpressionFault(at, problem));
    return DYN;
  }

  /** Checking goes on as if the faulty part were dyn. */
  #fault(at: number, problem: string): Type {
    this.#faults.push(new ExpressionFault(at, problem));
    return DYN;
  }

  #settled(type: Type): Type {
    return this.#inference.resolve(type, DYN);
  }

  #shown(type: Type): string {
    return describe(this.#settled(type));
  }
}

function param(type: Type, index: number): Type {
  return type.params[index] ?? DYN;
}
