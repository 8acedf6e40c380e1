/**
 * A CEL value. JSON is CEL as it stands, so objects are read in place:
 * an int is a whole `number`, or a `bigint` beyond 2^53; any other `number` is a double;
 * a list is an array; a map is a plain object. All else is a Boxed, errors too.
 */
export type Value = null | boolean | number | bigint | string | List | PlainMap | Boxed;

export type List = readonly Value[];

export interface PlainMap {
  readonly [key: string]: Value | undefined;
}

/** A value that JSON has no form for. */
export abstract class Boxed {
  /** As in the libraries' signatures. */
  abstract get typeName(): string;

  /** `depth` is how deep the two lie in the values that are being compared. */
  equals(other: Value, _depth: number): boolean | CelError {
    return this === other;
  }

  /** Whether `optional.ofNonZeroValue` leaves it out. */
  isZero(): boolean {
    return false;
  }
}

/** A failed evaluation. It is returned, not thrown: `||`, `&&` and the macros can absorb one. */
export class CelError extends Boxed {
  readonly message: string;

  constructor(message: string) {
    super();
    this.message = message;
  }

  get typeName(): string {
    return "error";
  }
}

/** What `type()` returns. */
export class TypeValue extends Boxed {
  readonly name: string;

  constructor(name: string) {
    super();
    this.name = name;
  }

  get typeName(): string {
    return "type";
  }

  override equals(other: Value): boolean {
    return other instanceof TypeValue && other.name === this.name;
  }
}

export const isList = Array.isArray as (value: Value | undefined) => value is List;

export function isPlainMap(value: Value): value is PlainMap {
  return typeof value === "object" && value !== null && !(value instanceof Boxed) && !Array.isArray(value);
}

export function typeName(value: Value): string {
  if (typeof value === "string") return "string";
  if (typeof value === "number") return Number.isSafeInteger(value) ? "int" : "double";
  if (typeof value === "boolean") return "bool";
  if (typeof value === "bigint") return "int";
  if (value === null) return "null";
  if (value instanceof Boxed) return value.typeName;
  return isList(value) ? "list" : "map";
}

/** The first argument that is an error, or else the error that `name` does not take such arguments. */
export function noOverload(name: string, ...args: Value[]): CelError {
  const cause = args.find((arg) => arg instanceof CelError);
  return cause ?? new CelError(`no such overload: ${name} does not take (${args.map(typeName).join(", ")})`);
}

/** A value as an error message shows it: briefly. */
export function shown(value: Value): string {
  if (typeof value === "string") return JSON.stringify(value.length > 80 ? `${value.slice(0, 80)}…` : value);
  return typeof value === "object" && value !== null ? `of type ${typeName(value)}` : String(value);
}
