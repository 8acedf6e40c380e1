import { parseQuantity, Quantity } from "../../../kube/values/quantity.ts";
import { scanning } from "../../values/meter.ts";
import { double, type Int, narrow } from "../../values/numbers.ts";
import { Opaque } from "../../values/opaque.ts";
import { CelError, type Value } from "../../values/value.ts";
import type { Library } from "../library.ts";
import { reading } from "../standard/conversions.ts";

interface Amount {
  readonly quantity: Quantity;
  /** It came from `add` or `sub`. The server can compare such a one only on the left of `==`. */
  readonly isComputed: boolean;
}

type QuantityValue = Opaque<Amount>;

export function quantityLibrary(): Library {
  const of = (value: QuantityValue | Int): Quantity =>
    typeof value === "object" ? value.content.quantity : new Quantity(BigInt(value));
  const add = (a: QuantityValue, b: QuantityValue | Int): Value => quantityValue(of(a).add(of(b)), true);
  const subtract = (a: QuantityValue, b: QuantityValue | Int): Value => quantityValue(of(a).subtract(of(b)), true);
  const compare = (a: QuantityValue, b: QuantityValue): number => of(a).compare(of(b));
  return {
    "quantity(string): Quantity": { run: reading("a quantity such as 500m or 1Gi", readQuantity), cost: scanning },
    "isQuantity(string): bool": { run: (text: string) => parseQuantity(text) !== undefined, cost: scanning },
    "sign(Quantity): int": (value: QuantityValue) => of(value).sign,
    "(Quantity).isInteger(): bool": (value: QuantityValue) => of(value).asInt64() !== undefined,
    "(Quantity).asInteger(): int": (value: QuantityValue) => asInteger(of(value)),
    "(Quantity).asApproximateFloat(): double": (value: QuantityValue) => double(of(value).toNumber()),
    "(Quantity).compareTo(Quantity): int": compare,
    "(Quantity).isGreaterThan(Quantity): bool": (a: QuantityValue, b: QuantityValue) => compare(a, b) > 0,
    "(Quantity).isLessThan(Quantity): bool": (a: QuantityValue, b: QuantityValue) => compare(a, b) < 0,
    "(Quantity).add(Quantity): Quantity": add,
    "(Quantity).add(int): Quantity": add,
    "(Quantity).sub(Quantity): Quantity": subtract,
    "(Quantity).sub(int): Quantity": subtract,
  };
}

function readQuantity(text: string): Value | undefined {
  const quantity = parseQuantity(text);
  return quantity && quantityValue(quantity, false);
}

function quantityValue(quantity: Quantity, isComputed: boolean): QuantityValue {
  return new Opaque("Quantity", { quantity, isComputed }, same);
}

function same(a: Amount, b: Amount): boolean | CelError {
  if (b.isComputed) {
    return new CelError("no such overload: the result of add() or sub() cannot follow ==; use compareTo()");
  }
  return a.quantity.compare(b.quantity) === 0;
}

function asInteger(quantity: Quantity): Value {
  const whole = quantity.asInt64();
  return whole === undefined ? new CelError("the quantity is not an integer: test isInteger() first") : narrow(whole);
}
