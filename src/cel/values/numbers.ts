import { Boxed, CelError, type Value } from "./value.ts";

export type Int = number | bigint;
export type Double = number | WholeDouble;

export class Uint extends Boxed {
  readonly value: bigint;

  constructor(value: bigint) {
    super();
    this.value = value;
  }

  get typeName(): string {
    return "uint";
  }

  override isZero(): boolean {
    return this.value === 0n;
  }
}

/** A double such as 2.0, which as a bare `number` would pass for an int. */
export class WholeDouble extends Boxed {
  readonly value: number;

  constructor(value: number) {
    super();
    this.value = value;
  }

  get typeName(): string {
    return "double";
  }

  override isZero(): boolean {
    return this.value === 0;
  }
}

export function double(value: number): Double {
  return Number.isSafeInteger(value) ? new WholeDouble(value) : value;
}

export function unbox(value: Double): number {
  return typeof value === "number" ? value : value.value;
}

export function fitsInt64(value: bigint): boolean {
  return BigInt.asIntN(64, value) === value;
}

export function narrow(value: bigint): Int {
  return Number.isSafeInteger(Number(value)) ? Number(value) : value;
}

export function checkedInt(value: bigint): Int | CelError {
  return fitsInt64(value) ? narrow(value) : new CelError("integer overflow");
}

export function checkedUint(value: bigint): Uint | CelError {
  return BigInt.asUintN(64, value) === value ? new Uint(value) : new CelError("unsigned integer overflow");
}

/** The magnitude of an int, uint or double. */
export function numeric(value: Value): number | bigint | undefined {
  if (typeof value === "number" || typeof value === "bigint") return value;
  return value instanceof WholeDouble || value instanceof Uint ? value.value : undefined;
}

/** The magnitude of a number of any type, in one form for all that are equal. Any other value stays as it is. */
export function canonical(value: Value): Value {
  const magnitude = numeric(value);
  if (magnitude === undefined) return value;
  const isWhole = typeof magnitude === "bigint" || Number.isInteger(magnitude);
  return isWhole && !Number.isSafeInteger(magnitude) ? narrow(BigInt(magnitude)) : magnitude;
}

/** As Go's `%g`: the shortest digits, with an exponent outside 0.0001 to 999999. */
export function formatDouble(value: number): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "NaN" : value > 0 ? "+Inf" : "-Inf";
  if (value === 0) return Object.is(value, -0) ? "-0" : "0";
  const size = Math.abs(value);
  return size >= 1e-4 && size < 1e6 ? String(value) : value.toExponential().replace(/e([+-])(\d)$/, "e$10$2");
}
