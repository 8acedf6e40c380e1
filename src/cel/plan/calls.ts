import type { Overload } from "../check/overloads.ts";
import type { Type } from "../check/types.ts";
import { Fault } from "../compile-error.ts";
import type { Call } from "../syntax/tree.ts";
import { charge, meter, toil } from "../values/meter.ts";
import { Boxed, CelError, isList, noOverload, typeName, type Value } from "../values/value.ts";
import { constant, type Planner, type Step } from "./step.ts";

type Apply<T> = (a: Value, b: Value, c: Value, d: Value) => T;

/** An overload, ready to call. No function has more than four parameters. */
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

export function planCall(node: Call, planner: Planner): Step {
  const args = node.args.map((arg) => planner.plan(arg));
  const step = dispatch(
    node.name,
    args,
    node.overloads.map((overload) => prepare(overload, node, args)),
  );
  if (args.some((arg) => arg.constant === undefined)) return step;
  return CONVERSIONS.has(node.name) ? fold(node, step) : remember(step);
}

function prepare(overload: Overload, { at, name, args, overloads }: Call, steps: readonly Step[]): Candidate {
  const { params, specialise, cost, costIfAmbiguous } = overload;
  const second = steps[1]?.constant;
  const run = specialise && typeof second === "string" ? specialise(second) : overload.run;
  if (run instanceof CelError) throw new Fault(args[1]?.at ?? at, run.message, !CHECKED_LITERALS.has(name));
  const costOf = cost as Apply<number> | undefined;
  const asWork: Apply<number> = (a, b, c, d) => {
    toil(costOf?.(a, b, c, d) ?? 0);
    return (costIfAmbiguous as Apply<number>)(a, b, c, d);
  };
  return {
    types: params.map(requiredName),
    itemType: params[0]?.name === "list" ? requiredName(params[0].params[0]) : undefined,
    run: run as Apply<Value>,
    cost: costIfAmbiguous && overloads.length > 1 ? asWork : costOf,
  };
}

function requiredName(type: Type | undefined): string | undefined {
  return type && type.name !== "dyn" && type.name.length > 1 ? type.name : undefined;
}

/** Types are checked again on every call: `dyn` can hide anything. */
function dispatch(name: string, args: readonly Step[], candidates: readonly Candidate[]): Step {
  const [first, second, third, fourth] = args;
  return (scope) => {
    const a = first ? first(scope) : null;
    const b = second ? second(scope) : null;
    const c = third ? third(scope) : null;
    const d = fourth ? fourth(scope) : null;
    for (let index = 0; index < candidates.length; index++) {
      const { types, itemType, run, cost } = candidates[index] as Candidate;
      if (first && !fits(a, types[0])) continue;
      if (second && !fits(b, types[1])) continue;
      if (third && !(fits(c, types[2]) && fits(d, types[3]))) continue;
      if (itemType && isList(a) && a.length > 0 && !fits(a[0] as Value, itemType)) continue;
      charge(cost ? cost(a, b, c, d) : 1);
      return run(a, b, c, d);
    }
    meter.cost++;
    return noOverload(name, ...[a, b, c, d].slice(0, args.length));
  };
}

function fits(value: Value, type: string | undefined): boolean {
  return type === undefined ? !(value instanceof CelError) : typeName(value) === type;
}

/** The server converts constants as it loads an expression, and refuses one that does not convert. */
function fold({ at, name }: Call, step: Step): Step {
  const { cost, work } = meter;
  meter.cost = meter.work = 0;
  const value = step(undefined as never);
  Object.assign(meter, { cost, work });
  if (value instanceof CelError) throw new Fault(at, value.message, !CHECKED_LITERALS.has(name));
  return constant(value);
}

/** `quantity('1Gi')` is parsed once, though it is paid for every time. */
function remember(step: Step): Step {
  let remembered: Value | undefined;
  let cost = 0;
  return (scope) => {
    if (remembered) {
      meter.cost += cost;
      return remembered;
    }
    const before = meter.cost;
    const value = step(scope);
    cost = meter.cost - before;
    if (value instanceof Boxed) remembered = value;
    return value;
  };
}
