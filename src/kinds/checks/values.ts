// Checks of single values. Each takes the field's step, its value, what is expected, and the errors last.
import { FieldErrors, type PathStep } from "../../kube/field-errors.ts";
import { type NameRule, portNameFault } from "../../kube/names.ts";

/** An absent name is checked as the empty one. */
export function checkName(step: PathStep, name: string | undefined, rule: NameRule, errors: FieldErrors): void {
  const fault = rule(name ?? "");
  if (fault) errors.invalid(step, name ?? "", fault);
}

export function checkRequiredName(step: PathStep, name: string | undefined, rule: NameRule, errors: FieldErrors): void {
  if (name) checkName(step, name, rule, errors);
  else errors.required(step);
}

/** Absent passes. The empty string, which decoding keeps only where the server tells it from absent, does not. */
export function checkEnum(
  step: PathStep,
  value: string | undefined,
  choices: readonly string[],
  errors: FieldErrors,
): void {
  if (value !== undefined && !choices.includes(value)) errors.notSupported(step, value, choices);
}

export function checkRequiredEnum(
  step: PathStep,
  value: string | undefined,
  choices: readonly string[],
  errors: FieldErrors,
): void {
  if (value) checkEnum(step, value, choices, errors);
  else errors.required(step, `expected one of ${choices.join(", ")}`);
}

export function checkNonNegative(step: PathStep, value: number | undefined, errors: FieldErrors): void {
  if (value !== undefined && value < 0) errors.invalid(step, value, "expected 0 or more");
}

/** Both ends are included. Absent passes. */
export function checkRange(
  step: PathStep,
  value: number | undefined,
  least: number,
  most: number,
  errors: FieldErrors,
): void {
  if (value !== undefined && (value < least || value > most)) {
    errors.invalid(step, value, `expected a number from ${least} to ${most}`);
  }
}

/** A port's number or name. An absent one is checked as 0. */
export function checkPort(step: PathStep, port: number | string | undefined, errors: FieldErrors): void {
  if (typeof port === "string") checkName(step, port, portNameFault, errors);
  else if (!port || port < 1 || port > 65535) errors.invalid(step, port ?? 0, "expected a port from 1 to 65535");
}

export const PROTOCOLS: readonly string[] = ["SCTP", "TCP", "UDP"];

/** The number in a percentage such as "25%", or nothing for any other value. */
export function percentOf(value: number | string | undefined): number | undefined {
  return typeof value === "string" && /^\d+%$/.test(value) ? Number(value.slice(0, -1)) : undefined;
}

export function checkCountOrPercent(step: PathStep, value: number | string | undefined, errors: FieldErrors): void {
  if (typeof value !== "string") checkNonNegative(step, value, errors);
  else if (percentOf(value) === undefined) {
    errors.invalid(step, value, 'expected a whole number without quotes, or a percentage such as "25%"');
  }
}

export function checkAtMost100Percent(step: PathStep, value: number | string | undefined, errors: FieldErrors): void {
  if ((percentOf(value) ?? 0) > 100) errors.invalid(step, value, "expected at most 100%");
}

/** The length that the server's limits count: bytes of UTF-8. */
export function byteLength(text: string): number {
  return /[\u0080-\uffff]/.test(text) ? new TextEncoder().encode(text).length : text.length;
}

/** Of all keys and values together. */
export function mapByteLength(map: Readonly<Record<string, string>>): number {
  return byteLength(Object.entries(map).flat().join(""));
}

/** White space as Go sees it, which is not quite what `trim` removes. */
export function hasOuterSpace(text: string): boolean {
  return /^\p{White_Space}|\p{White_Space}$/u.test(text);
}

/** Reports each of these fields that is absent or empty. */
export function checkPresent<T>(object: T, fields: readonly (keyof T & string)[], errors: FieldErrors): void {
  for (const field of fields) {
    const value = object[field];
    if (!value || (Array.isArray(value) && value.length === 0)) errors.required(field);
  }
}

/** Tries a check without reporting what it finds. */
export function fails<T>(value: T, check: (value: T, errors: FieldErrors) => void): boolean {
  const errors = new FieldErrors();
  check(value, errors);
  return errors.causes.length > 0;
}

/** Whether `seen` already held the key. Afterwards it does. */
export function isRepeat<T>(seen: Set<T>, key: T): boolean {
  return seen.size === seen.add(key).size;
}

/** A list that names some things, or has only "*" for all of them. */
export function checkWildcardList(step: PathStep, items: readonly string[] | undefined, errors: FieldErrors): void {
  if (!items?.length) errors.required(step, 'expected at least one item, or "*"');
  else if (items.length > 1 && items.includes("*")) errors.invalid(step, undefined, '"*" must stand alone');
}
