import { ExpressionFault } from "../compile-error.ts";
import type { Overload } from "../libraries/libraries.ts";
import type { Closure } from "../program.ts";
import type { Call } from "../syntax/tree.ts";
import type { Type } from "../types.ts";
import { charge, meter, toil } from "../values/meter.ts";
import { Boxed, CelError, isList, noOverload, typeName, type Value } from "../values/value.ts";
import { constant, type Planner } from "./closure.ts";

type Apply<T> = (a: Value, b: Value, c: Value, d: Value, e: Value) => T;

/** An overload, ready to call. No function takes more than five values, its binding included. */
interface Candidate {
  /** The `typeName` that each argument must have, if any. */
  readonly types: readonly (string | undefined)[];
  /** That of the first item, if the first argument is a list. */
  readonly itemType: string | undefined;
  readonly run: Apply<Value>;
  readonly cost: Apply<number> | undefined;
}

const CONVERSIONS = new Set([
  "bool",
  "bytes",
  "double",
  "duration",
  "dyn",
  "int",
  "string",
  "timestamp",
  "type",
  "uint",
]);

/** The server looks at the literal arguments of these as part of its checks. */
const CHECKED_LITERALS = new Set(["duration", "timestamp", "matches"]);

/** For the calls that have one overload and take nothing from their arguments. See shared.ts for why. */
const soleCandidates = new WeakMap<Overload, readonly Candidate[]>();

export function planCall(node: Call, planner: Planner): Closure {
  const args = node.args.map((arg) => planner.plan(arg));
  const binding = node.overloads[0]?.binding;
  if (binding) args.unshift(({ bindings }) => bindings[binding] as Value);
  const closure = dispatch(node.name, args, candidatesOf(node, args));
  if (args.some((arg) => arg.constant === undefined)) return closure;
  return CONVERSIONS.has(node.name) ? fold(node, closure) : remember(closure);
}

function candidatesOf(node: Call, args: readonly Closure[]): readonly Candidate[] {
  const make = (): Candidate[] => node.overloads.map((overload) => prepare(overload, node, args));
  const [only, other] = node.overloads;
  if (!only || other || only.specialise) return make();
  if (!soleCandidates.has(only)) soleCandidates.set(only, make());
  return soleCandidates.get(only) as Candidate[];
}

function prepare(overload: Overload, { at, name, args, overloads }: Call, closures: readonly Closure[]): Candidate {
  const { params, specialise, cost, costIfAmbiguous } = overload;
  const second = closures[1]?.constant;
  const run = specialise && typeof second === "string" ? specialise(second) : overload.run;
  if (run instanceof CelError) throw new ExpressionFault(args[1]?.at ?? at, run.message, !CHECKED_LITERALS.has(name));
  const costOf = cost as Apply<number> | undefined;
  const asWork: Apply<number> = (a, b, c, d, e) => {
    toil(costOf?.(a, b, c, d, e) ?? 0);
    return (costIfAmbiguous as Apply<number>)(a, b, c, d, e);
  };
  return {
    types: [...(overload.binding ? [undefined] : []), ...params.map(requiredName)],
    itemType: params[0]?.name === "list" ? requiredName(params[0].params[0]) : undefined,
    run: run as Apply<Value>,
    cost: costIfAmbiguous && overloads.length > 1 ? asWork : costOf,
  };
}

function requiredName(type: Type | undefined): string | undefined {
  return type && type.name !== "dyn" && type.name.length > 1 ? type.name : undefined;
}

/** Types are checked again on every call: `dyn` can hide anything. */
function dispatch(name: string, args: readonly Closure[], candidates: readonly Candidate[]): Closure {
  const [first, second, third, fourth, fifth] = args;
  return (activation) => {
    const a = first ? first(activation) : null;
    const b = second ? second(activation) : null;
    const c = third ? third(activation) : null;
    const d = fourth ? fourth(activation) : null;
    const e = fifth ? fifth(activation) : null;
    for (let index = 0; index < candidates.length; index++) {
      const { types, itemType, run, cost } = candidates[index] as Candidate;
      if (first && !fits(a, types[0])) continue;
      if (second && !fits(b, types[1])) continue;
      if (third && !(fits(c, types[2]) && fits(d, types[3]) && fits(e, types[4]))) continue;
      if (itemType && isList(a) && a.length > 0 && !fits(a[0] as Value, itemType)) continue;
      charge(cost ? cost(a, b, c, d, e) : 1);
      return run(a, b, c, d, e);
    }
    meter.cost++;
    return noOverload(name, ...[a, b, c, d, e].slice(0, args.length));
  };
}

function fits(value: Value, type: string | undefined): boolean {
  return type === undefined ? !(value instanceof CelError) : typeName(value) === type;
}

/** The server converts constants as it loads an expression, and refuses one that does not convert. */
function fold({ at, name }: Call, closure: Closure): Closure {
  const { cost, work } = meter;
  meter.cost = meter.work = 0;
  const value = closure(undefined as never);
  Object.assign(meter, { cost, work });
  if (value instanceof CelError) throw new ExpressionFault(at, value.message, !CHECKED_LITERALS.has(name));
  return constant(value);
}

/** `quantity('1Gi')` is parsed once, though it is paid for every time. */
function remember(closure: Closure): Closure {
  let remembered: Value | undefined;
  let cost = 0;
  return (activation) => {
    if (remembered) {
      meter.cost += cost;
      return remembered;
    }
    const before = meter.cost;
    const value = closure(activation);
    cost = meter.cost - before;
    if (value instanceof Boxed) remembered = value;
    return value;
  };
}
