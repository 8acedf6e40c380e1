import { MAX_DEPTH } from "../../kube/json.ts";
import { ExpressionFault } from "../compile-error.ts";
import { DYN, named, type Type } from "../types.ts";

// A few macros in a row can double a type's size each.
const MAX_STEPS = 5_000_000;

const NEVER_NULL = new Set(["bool", "int", "uint", "double", "string", "bytes", "list", "map", "type"]);

/** Works out what the type variables of one expression stand for. */
export class Inference {
  readonly #bound = new Map<Type, Type>();
  /** What to put back if the current attempt fails. */
  #undo: [variable: Type, before: Type | undefined][] = [];
  #steps = 0;

  fresh(): Type {
    return named("?");
  }

  /** Whether each type can meet its counterpart. If so, and only then, variables keep what that taught them. */
  unify(left: readonly Type[], right: readonly Type[]): boolean {
    this.#undo = [];
    if (this.#allMeet(left, right, 0)) return true;
    for (const [variable, before] of this.#undo.reverse()) {
      if (before) this.#bound.set(variable, before);
      else this.#bound.delete(variable);
    }
    return false;
  }

  /** The type of a collection that holds both. */
  join(a: Type, b: Type): Type {
    return this.unify([a], [b]) ? this.#looser(a, b) : DYN;
  }

  /** With each variable replaced by what is known of it, or else by `fallback`. */
  resolve(type: Type, fallback?: Type, depth = 0): Type {
    this.#step(depth);
    const bound = this.#bound.get(type);
    if (bound) return this.resolve(bound, fallback, depth + 1);
    if (type.params.length === 0) return type.name === "?" ? (fallback ?? type) : type;
    return named(type.name, ...type.params.map((param) => this.resolve(param, fallback, depth + 1)));
  }

  #allMeet(left: readonly Type[], right: readonly Type[], depth: number): boolean {
    return left.length === right.length && left.every((type, i) => this.#meet(type, right[i] as Type, depth + 1));
  }

  #meet(a: Type, b: Type, depth: number): boolean {
    this.#step(depth);
    if (b.name === "?") {
      const wasBound = this.#bound.has(b);
      if (this.#bind(b, a, depth)) return true;
      if (wasBound) return false;
    }
    if (a.name === "?") return this.#bind(a, b, depth);
    if (a.name === "dyn" || b.name === "dyn") return true;
    if (a.name === "null" || b.name === "null") return !NEVER_NULL.has(a.name) && !NEVER_NULL.has(b.name);
    return a.name === b.name && this.#allMeet(a.params, b.params, depth);
  }

  /** A variable that is bound already loosens: one that has met both int and dyn stands for dyn. */
  #bind(variable: Type, type: Type, depth: number): boolean {
    if (variable === type) return true;
    const before = this.#bound.get(variable);
    if (before && !this.#meet(type, before, depth + 1)) return false;
    const after = before ? this.#looser(type, before) : type;
    if (this.#mentions(after, variable, depth)) return before !== undefined;
    this.#undo.push([variable, before]);
    this.#bound.set(variable, after);
    return true;
  }

  #looser(a: Type, b: Type): Type {
    return this.#covers(a, b, 0) ? a : b;
  }

  #covers(a: Type, b: Type, depth: number): boolean {
    this.#step(depth);
    if (a.name === "dyn" || a.name === "?") return true;
    return a.name === b.name && a.params.every((param, i) => this.#covers(param, b.params[i] ?? DYN, depth + 1));
  }

  #mentions(type: Type, variable: Type, depth: number): boolean {
    this.#step(depth);
    if (type === variable) return true;
    const bound = this.#bound.get(type);
    return (bound ? [bound] : type.params).some((inner) => this.#mentions(inner, variable, depth + 1));
  }

  #step(depth: number): void {
    if (++this.#steps > MAX_STEPS || depth > MAX_DEPTH)
      throw new ExpressionFault(0, "the expression's types are too complex");
  }
}

export function sameType(a: Type, b: Type): boolean {
  if (a.name !== b.name || a.name === "?") return a === b;
  return a.params.every((param, index) => sameType(param, b.params[index] ?? DYN));
}
