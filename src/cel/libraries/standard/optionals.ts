import { sizeOf } from "../../values/compare.ts";
import { toil } from "../../values/meter.ts";
import { NONE, Optional } from "../../values/optional.ts";
import { Boxed, CelError, type List, noOverload, type Value } from "../../values/value.ts";
import type { Library } from "../library.ts";

export function optionalLibrary(): Library {
  return {
    "optional.none(): optional(A)": () => NONE,
    "optional.of(A): optional(A)": (value: Value) => new Optional(value),
    "optional.ofNonZeroValue(A): optional(A)": (value: Value) => (isZero(value) ? NONE : new Optional(value)),
    "(optional(A)).hasValue(): bool": ({ value }: Optional) => value !== undefined,
    "(optional(A)).value(): A": ({ value }: Optional) =>
      value === undefined ? new CelError("the optional has no value: test hasValue(), or use orValue()") : value,
  };
}

export function optionalListLibrary(): Library {
  return {
    "optional.unwrap(list(optional(A))): list(A)": unwrap,
    "(list(optional(A))).unwrapOpt(): list(A)": unwrap,
    "(list(A)).first(): optional(A)": (list: List) => new Optional(list[0]),
    "(list(A)).last(): optional(A)": (list: List) => new Optional(list.at(-1)),
  };
}

function isZero(value: Value): boolean {
  if (value instanceof Boxed) return value.isZero();
  return typeof value === "object" && value !== null ? sizeOf(value) === 0 : !value && !Number.isNaN(value);
}

function unwrap(list: List): Value {
  toil(4 * list.length);
  const values: Value[] = [];
  for (const item of list) {
    if (!(item instanceof Optional)) return noOverload("unwrapping", item);
    if (item.value !== undefined) values.push(item.value);
  }
  return values;
}
