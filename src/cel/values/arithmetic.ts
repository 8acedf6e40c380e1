import { Bytes } from "./bytes.ts";
import { concat } from "./lists.ts";
import { allocate } from "./meter.ts";
import { checkedInt, checkedUint, double, numeric } from "./numbers.ts";
import { checkedDuration, checkedTimestamp, Duration, Timestamp } from "./time.ts";
import { CelError, isList, noOverload, typeName, type Value } from "./value.ts";

type Operate<T> = (a: T, b: T) => T;

const isSmallInt = Number.isSafeInteger as (value: Value) => value is number;

export function add(a: Value, b: Value): Value {
  if (typeof a === "string" && typeof b === "string") {
    allocate(a.length + b.length);
    return a + b;
  }
  if (isSmallInt(a) && isSmallInt(b) && isSmallInt(a + b)) return a + b;
  if (isList(a) && isList(b)) return concat(a, b);
  if (a instanceof Bytes && b instanceof Bytes) return new Bytes(add(a.octets, b.octets) as string);
  if (a instanceof Duration && b instanceof Duration) return checkedDuration(a.nanos + b.nanos);
  if (a instanceof Timestamp && b instanceof Duration) return checkedTimestamp(a.nanos + b.nanos, a.offset);
  if (a instanceof Duration && b instanceof Timestamp) return add(b, a);
  return calculate(
    "+",
    a,
    b,
    (x, y) => x + y,
    (x, y) => x + y,
  );
}

export function subtract(a: Value, b: Value): Value {
  if (isSmallInt(a) && isSmallInt(b) && isSmallInt(a - b)) return a - b;
  if (a instanceof Duration && b instanceof Duration) return checkedDuration(a.nanos - b.nanos);
  if (a instanceof Timestamp && b instanceof Timestamp) return checkedDuration(a.nanos - b.nanos);
  if (a instanceof Timestamp && b instanceof Duration) return checkedTimestamp(a.nanos - b.nanos, a.offset);
  return calculate(
    "-",
    a,
    b,
    (x, y) => x - y,
    (x, y) => x - y,
  );
}

// Here and below, adding 0 turns -0 into 0: an int has only the one.
export function multiply(a: Value, b: Value): Value {
  if (isSmallInt(a) && isSmallInt(b) && isSmallInt(a * b)) return a * b + 0;
  return calculate(
    "*",
    a,
    b,
    (x, y) => x * y,
    (x, y) => x * y,
  );
}

export function divide(a: Value, b: Value): Value {
  if (isSmallInt(a) && isSmallInt(b) && b !== 0) return (a - (a % b)) / b + 0;
  if (dividesByZero(a, b)) return new CelError("division by zero");
  return calculate(
    "/",
    a,
    b,
    (x, y) => x / y,
    (x, y) => x / y,
  );
}

export function remainder(a: Value, b: Value): Value {
  if (isSmallInt(a) && isSmallInt(b) && b !== 0) return (a % b) + 0;
  if (dividesByZero(a, b)) return new CelError("modulus by zero");
  // The quotient overflows.
  if (a === -(2n ** 63n) && b === -1) return divide(a, b);
  return calculate("%", a, b, (x, y) => x % y);
}

export function negate(value: Value): Value {
  if (value instanceof Duration) return checkedDuration(-value.nanos);
  const type = typeName(value);
  if (type === "int") return subtract(0, value);
  return type === "double" ? double(-Number(numeric(value))) : noOverload("-", value);
}

function dividesByZero(a: Value, b: Value): boolean {
  return Number(numeric(b)) === 0 && typeName(a) === typeName(b) && typeName(b) !== "double";
}

/** Numbers of different types never mix. */
function calculate(name: string, a: Value, b: Value, onWhole: Operate<bigint>, onDoubles?: Operate<number>): Value {
  const x = numeric(a);
  const y = numeric(b);
  const type = typeName(a);
  if (x === undefined || y === undefined || type !== typeName(b)) return noOverload(name, a, b);
  if (type === "double") return onDoubles ? double(onDoubles(Number(x), Number(y))) : noOverload(name, a, b);
  return (type === "int" ? checkedInt : checkedUint)(onWhole(BigInt(x), BigInt(y)));
}
