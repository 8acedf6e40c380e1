// Which amounts of a shared device's capacity a claim may ask for.
import type { FieldErrors } from "../../kube/field-errors.ts";
import { quantityOf } from "../../kube/values/quantity.ts";
import type { Gates } from "../../release/gates.ts";
import { checkDistinct } from "../checks/repeats.ts";
import { checkList } from "./parts.ts";
import type { RequestPolicy } from "./types.ts";

/** Gives an amount in the smallest unit that the server tells apart. */
type Measure = (amount: string) => bigint;

const MAX_VALUES = 10;

export function checkRequestPolicy(policy: RequestPolicy, capacity: string, gates: Gates, errors: FieldErrors): void {
  const { default: usual, validValues, validRange } = policy;
  const measure: Measure = (amount) =>
    gates.DRAFractionalCapacityRange ? quantityOf(amount).milliValue() : quantityOf(amount).value();

  if (validValues && validRange) errors.forbidden("", "set validValues or validRange, not both");
  else if (!usual) {
    if (validValues || validRange) errors.required("default", "validValues and validRange need it");
  } else {
    errors.at("validValues", validValues, (values) => checkValues(values, usual, capacity, measure, errors));
    errors.at("validRange", validRange, (range) => checkRange(range, usual, capacity, measure, errors));
  }
}

function checkValues(values: string[], usual: string, capacity: string, measure: Measure, errors: FieldErrors): void {
  checkList("", values, (value) => checkAtMost("", value, capacity, errors), errors, MAX_VALUES);
  checkDistinct("", values, "", measure, errors);
  errors.each("", values, (value, _, index) => {
    if (exceeds(values[index - 1] ?? value, value)) errors.invalid("", value, "expected the values in ascending order");
  });
  if (values.every((value) => quantityOf(value).compare(quantityOf(usual)) !== 0)) {
    errors.invalid("", usual, "expected the default among the values");
  }
}

function checkRange(
  { min, max, step }: NonNullable<RequestPolicy["validRange"]>,
  usual: string,
  capacity: string,
  measure: Measure,
  errors: FieldErrors,
): void {
  if (min === undefined) {
    errors.required("min");
    return;
  }
  checkAtMost("min", min, capacity, errors);
  checkAtMost("min", min, usual, errors);
  if (max !== undefined) {
    checkAtMost("max", max, capacity, errors);
    if (exceeds(min, max) || exceeds(usual, max)) errors.invalid("max", max, "expected at least min and the default");
  }
  if (step === undefined) return;
  if (quantityOf(min).add(quantityOf(step)).compare(quantityOf(capacity)) > 0) {
    errors.invalid("step", step, `one step from min passes the capacity of ${capacity}`);
  }
  for (const amount of [usual, max ?? min]) {
    const isReached = measure(step) !== 0n && (measure(amount) - measure(min)) % measure(step) === 0n;
    if (!isReached) errors.invalid("step", step, `no whole number of steps leads from ${min} to ${amount}`);
  }
}

function checkAtMost(field: string, amount: string, most: string, errors: FieldErrors): void {
  if (exceeds(amount, most)) errors.invalid(field, amount, `expected at most ${most}`);
}

function exceeds(amount: string, other: string): boolean {
  return quantityOf(amount).compare(quantityOf(other)) > 0;
}
