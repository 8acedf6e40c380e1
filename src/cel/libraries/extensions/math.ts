import { negate } from "../../values/arithmetic.ts";
import { compare } from "../../values/compare.ts";
import { toil } from "../../values/meter.ts";
import { type Double, double, type Int, narrow, numeric, Uint, unbox } from "../../values/numbers.ts";
import { CelError, type List, noOverload, type Value } from "../../values/value.ts";
import { forEach, type Library } from "../library.ts";

const ROUNDINGS = { ceil: Math.ceil, floor: Math.floor, trunc: Math.trunc, round: roundAwayFromZero };
const BITWISE = {
  bitAnd: (a: bigint, b: bigint) => a & b,
  bitOr: (a: bigint, b: bigint) => a | b,
  bitXor: (a: bigint, b: bigint) => a ^ b,
};
// A shift to the right brings in zeros, also for a negative int.
const SHIFTS = {
  bitShiftLeft: (bits: bigint, by: bigint) => bits << by,
  bitShiftRight: (bits: bigint, by: bigint) => BigInt.asUintN(64, bits) >> by,
};

/** CEL's extension for mathematics, which Kubernetes does not enable. */
export function mathLibrary(): Library {
  return {
    ...extremes("math.greatest", -1),
    ...extremes("math.least", 1),
    ...forEach(Object.entries(ROUNDINGS), ([name, round]) => ({
      [`math.${name}(double): double`]: (value: Double) => double(round(unbox(value))),
    })),
    "math.isNaN(double): bool": (value: Double) => Number.isNaN(unbox(value)),
    "math.isInf(double): bool": (value: Double) => Math.abs(unbox(value)) === Number.POSITIVE_INFINITY,
    "math.isFinite(double): bool": (value: Double) => Number.isFinite(unbox(value)),
    "math.abs(int): int": (value: Int) => (value < 0 ? negate(value) : value),
    "math.abs(uint): uint": (value: Uint) => value,
    "math.abs(double): double": (value: Double) => double(Math.abs(unbox(value))),
    "math.sign(int): int": (value: Int) => Math.sign(Number(value)),
    "math.sign(uint): uint": ({ value }: Uint) => new Uint(value > 0n ? 1n : 0n),
    "math.sign(double): double": (value: Double) => double(Math.sign(unbox(value))),
    ...forEach(["int", "uint", "double"], (type) => ({
      [`math.sqrt(${type}): double`]: (value: Value) => double(Math.sqrt(Number(numeric(value)))),
    })),
    ...bitFunctions("int", (bits) => narrow(BigInt.asIntN(64, bits))),
    ...bitFunctions("uint", (bits) => new Uint(BigInt.asUintN(64, bits))),
  };
}

export function roundAwayFromZero(value: number): number {
  return Math.sign(value) * Math.round(Math.abs(value));
}

/** Of a list, or of up to five arguments. */
function extremes(name: string, worse: number): Library {
  const pick = (values: List): Value => {
    toil(4 * values.length);
    if (values.length === 0) return new CelError(`${name}() needs at least one number`);
    if (values.some((value) => numeric(value) === undefined)) return noOverload(name, ...values.slice(0, 5));
    return values.reduce((best, value) => (compare(best, value, name) === worse ? value : best));
  };
  return {
    [`${name}(list(dyn)): dyn`]: pick,
    ...forEach(["int", "uint", "double"], (type) => ({ [`${name}(${type}): ${type}`]: (value: Value) => value })),
    ...forEach([2, 3, 4, 5], (count) => ({
      [`${name}(${Array(count).fill("dyn").join(", ")}): dyn`]: (...values: Value[]) => pick(values.slice(0, count)),
    })),
  };
}

function bitFunctions(type: string, fromBits: (bits: bigint) => Value): Library {
  const bitsOf = (value: Value): bigint => BigInt(numeric(value) as Int);
  return {
    [`math.bitNot(${type}): ${type}`]: (value: Value) => fromBits(~bitsOf(value)),
    ...forEach(Object.entries(BITWISE), ([name, combine]) => ({
      [`math.${name}(${type}, ${type}): ${type}`]: (a: Value, b: Value) => fromBits(combine(bitsOf(a), bitsOf(b))),
    })),
    ...forEach(Object.entries(SHIFTS), ([name, shift]) => ({
      [`math.${name}(${type}, int): ${type}`]: (value: Value, by: Int) =>
        by < 0
          ? new CelError(`math.${name}() cannot shift by ${by}`)
          : fromBits(shift(bitsOf(value), BigInt(by < 64 ? by : 64))),
    })),
  };
}
