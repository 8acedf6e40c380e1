import type { Closure } from "../program.ts";
import type { Call, Node } from "../syntax/tree.ts";
import { add, divide, multiply, negate, remainder, subtract } from "../values/arithmetic.ts";
import { compare, equals, includes, sizeOf } from "../values/compare.ts";
import { isMap, mapGet } from "../values/maps.ts";
import { charge, meter, scanCost } from "../values/meter.ts";
import { canonical, numeric } from "../values/numbers.ts";
import { Optional } from "../values/optional.ts";
import { CelError, isList, type List, noOverload, type Value } from "../values/value.ts";
import { constant, type Planner } from "./closure.ts";

const ARITHMETIC: Record<string, (a: Value, b: Value) => Value> = {
  "+": add,
  "-": subtract,
  "*": multiply,
  "/": divide,
  "%": remainder,
};

/** What each gives when the left operand is less, equal and greater. */
const ORDERS: Record<string, readonly [boolean, boolean, boolean]> = {
  "<": [true, false, false],
  "<=": [true, true, false],
  ">": [false, false, true],
  ">=": [false, true, true],
};

/** The calls that go by their operands' values, whatever the checker made of their types. */
export function planOperator(node: Call, planner: Planner): Closure | undefined {
  const { name, args, overloads } = node;
  if (overloads[0]?.run || args.length === 0) return undefined;
  if (name === "?:") return conditional(args as [Node, Node, Node], planner);
  const closures = args.map((arg) => planner.plan(arg));
  if (name === "&&" || name === "||") return logical(name, closures);
  const [left, right] = closures as [Closure, Closure?];
  if (!right) return unary(name, left);
  if (name === "==" || name === "!=") return equality(left, right, name === "==");
  if (name === "or" || name === "orValue") {
    const absorbsErrors = overloads.some((overload) => overload.absorbsErrors);
    return fallback(left, right, name === "or", absorbsErrors);
  }

  // The server charges by size only where the types leave it one overload.
  const known = overloads.length === 1 ? overloads[0]?.params[1]?.name : undefined;
  if (name === "in") return membership(left, right, known === "list");
  const isText = known === "string" || known === "bytes";
  if (Object.hasOwn(ORDERS, name)) return ordering(name, left, right, isText);
  return arithmetic(name, left, right, isText);
}

/** One term that decides the result wins over any error in the others. */
function logical(name: string, terms: readonly Closure[]): Closure {
  const decisive = name === "||";
  return (activation) => {
    let result: Value = !decisive;
    for (let index = 0; index < terms.length; index++) {
      const value = (terms[index] as Closure)(activation);
      if (value === decisive) return value;
      if (value !== !decisive && result === !decisive) result = noOverload(name, value);
    }
    return result;
  };
}

function conditional([test, yes, no]: readonly [Node, Node, Node], planner: Planner): Closure {
  const condition = planner.plan(test);
  const ifTrue = planner.planInner(yes);
  const ifFalse = planner.planInner(no);
  return (activation) => {
    const value = condition(activation);
    if (value === true) return ifTrue(activation);
    return value === false ? ifFalse(activation) : noOverload("?:", value);
  };
}

function unary(name: string, operand: Closure): Closure {
  if (name === "!") {
    return (activation) => {
      const value = operand(activation);
      meter.cost++;
      return typeof value === "boolean" ? !value : noOverload(name, value);
    };
  }
  return (activation) => {
    const value = operand(activation);
    meter.cost++;
    if (name === "-") return negate(value);
    return (name === "size" ? sizeOf(value) : undefined) ?? noOverload(name, value);
  };
}

function equality(left: Closure, right: Closure, wanted: boolean): Closure {
  const text = right.constant;
  if (typeof text === "string") {
    return (activation) => {
      const a = left(activation);
      if (typeof a !== "string") return generalEquality(a, text, wanted);
      meter.cost += scanCost(Math.min(a.length, text.length));
      return (a === text) === wanted;
    };
  }
  return (activation) => generalEquality(left(activation), right(activation), wanted);
}

function generalEquality(a: Value, b: Value, wanted: boolean): Value {
  if (typeof a === typeof b && (typeof a === "number" || typeof a === "boolean")) {
    meter.cost++;
    return (a === b) === wanted;
  }
  if (a instanceof CelError) return a;
  if (b instanceof CelError) return b;
  charge(a === null || b === null ? 1 : comparisonCost(a, b));
  const result = equals(a, b);
  return wanted ? result : result !== true;
}

function comparisonCost(a: Value, b: Value): number {
  return scanCost(Math.min(extent(a), extent(b)));
}

function extent(value: Value): number {
  if (typeof value === "string") return value.length;
  return (value instanceof Optional ? sizeOf(value.value ?? null) : sizeOf(value)) ?? 1;
}

function ordering(name: string, left: Closure, right: Closure, isText: boolean): Closure {
  const [ifLess, ifEqual, ifGreater] = ORDERS[name] as readonly [boolean, boolean, boolean];
  return (activation) => {
    const a = left(activation);
    const b = right(activation);
    meter.cost += isText ? comparisonCost(a, b) : 1;
    const isPlain = typeof a === "number" && typeof b === "number" && !Number.isNaN(a - b);
    const order = isPlain ? a - b : compare(a, b, name);
    if (typeof order !== "number") return order;
    return order < 0 ? ifLess : order > 0 ? ifGreater : ifEqual;
  };
}

function arithmetic(name: string, left: Closure, right: Closure, isText: boolean): Closure {
  const operate = Object.hasOwn(ARITHMETIC, name) ? ARITHMETIC[name] : undefined;
  return (activation) => {
    const a = left(activation);
    const b = right(activation);
    if (isText) charge(scanCost(extent(a) + extent(b)));
    else meter.cost++;
    return operate ? operate(a, b) : noOverload(name, a, b);
  };
}

function membership(left: Closure, right: Closure, isKnownList: boolean): Closure {
  const listed = right.constant;
  if (isKnownList && isList(listed) && listed.every(isScalar)) return constantMembership(left, listed);
  return (activation) => {
    const item = left(activation);
    const collection = right(activation);
    if (item instanceof CelError) return item;
    charge(isKnownList && isList(collection) ? collection.length : 1);
    if (isList(collection)) return includes(collection, item);
    if (!isMap(collection)) return noOverload("in", item, collection);
    const value = mapGet(collection, item);
    return value instanceof CelError ? value : value !== undefined;
  };
}

/** As on the server, this costs nothing, and an empty list does not even look at the item. */
function constantMembership(left: Closure, listed: List): Closure {
  if (listed.length === 0) return constant(false);
  const members = new Set(listed.map(canonical));
  return (activation) => {
    const item = left(activation);
    if (typeof item === "string") return members.has(item);
    return item instanceof CelError ? item : members.has(canonical(item));
  };
}

function isScalar(value: Value): boolean {
  return typeof value !== "object" || numeric(value) !== undefined;
}

/** As on the server, a left operand that is no optional is the result. */
function fallback(left: Closure, right: Closure, staysOptional: boolean, absorbsErrors: boolean): Closure {
  return (activation) => {
    const optional = left(activation);
    if (!(optional instanceof Optional))
      return absorbsErrors && optional instanceof CelError ? right(activation) : optional;
    if (optional.value === undefined) return right(activation);
    return staysOptional ? optional : optional.value;
  };
}
