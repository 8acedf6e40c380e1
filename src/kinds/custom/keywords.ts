import type { FieldErrors } from "../../kube/field-errors.ts";
import { equal, type Json, type JsonObject } from "../../kube/json.ts";
import { compilePattern, type Pattern } from "../../kube/pattern/pattern.ts";
import { hasMatch } from "../../kube/pattern/search.ts";
import type { OpenApiSchema } from "../../schema/node.ts";

/** Writes a fault, once it is known to count and where it lies. */
export type Report = (errors: FieldErrors, field: string) => void;

/** One of a schema's constraints on one type of value. */
export type Keyword<T> = (value: T) => Report | undefined;

type Numeric = number | bigint;

/** Of these, the server reports only the first that fails. */
export function stringKeyword(source: OpenApiSchema): Keyword<string> | undefined {
  const { pattern } = source;
  const [least, most] = [source.minLength ?? 0, source.maxLength ?? Number.POSITIVE_INFINITY];
  if (!pattern && least === 0 && most === Number.POSITIVE_INFINITY) return undefined;
  let regex: Pattern | string | undefined;
  return (text) => {
    if (text.length > most && codePoints(text) > most) {
      return (errors, field) => errors.tooLong(field, most, "characters");
    }
    if (text.length < 2 * Number(least) && codePoints(text) < least) {
      return invalid(text, `at least ${least} characters`);
    }
    if (!pattern) return undefined;
    regex ??= compilePattern(pattern);
    if (typeof regex === "string") return invalid(text, `a match for the CRD's pattern, which is broken: ${regex}`);
    const matches = hasMatch(regex, text);
    if (matches === undefined) return invalid(text, `text that is short enough to search for ${pattern}`);
    return matches ? undefined : invalid(text, `a match for ${pattern}`);
  };
}

export function numberKeywords(source: OpenApiSchema): Keyword<Numeric>[] {
  const { minimum, maximum, exclusiveMinimum, exclusiveMaximum, multipleOf } = source;
  const bounded = (
    written: number,
    words: string,
    holds: (value: Numeric, bound: Numeric) => boolean,
  ): Keyword<Numeric> => {
    const bound = Number(written);
    const whole = toInt64(bound);
    const note = whole === Math.trunc(bound) ? "" : `, which Kubernetes reads as ${BigInt(whole)} for an integer`;
    return (value) =>
      holds(value, isInt64(value) ? whole : bound) ? undefined : invalid(value, `${words} ${written}${note}`);
  };
  const keywords: Keyword<Numeric>[] = [];
  if (isSet(multipleOf)) {
    const factor = Number(multipleOf);
    keywords.push((value) => (isMultiple(value, factor) ? undefined : invalid(value, multipleWords(value, factor))));
  }
  if (isSet(minimum)) {
    keywords.push(
      exclusiveMinimum
        ? bounded(minimum, "more than", (a, b) => a > b)
        : bounded(minimum, "at least", (a, b) => a >= b),
    );
  }
  if (isSet(maximum)) {
    keywords.push(
      exclusiveMaximum ? bounded(maximum, "less than", (a, b) => a < b) : bounded(maximum, "at most", (a, b) => a <= b),
    );
  }
  return keywords;
}

export function listKeywords({ minItems, maxItems }: OpenApiSchema): Keyword<Json[]>[] {
  return countKeywords(minItems, maxItems, (list) => list.length);
}

export function objectKeywords({ minProperties, maxProperties }: OpenApiSchema): Keyword<JsonObject>[] {
  return countKeywords(minProperties, maxProperties, (object) => Object.keys(object).length);
}

function countKeywords<T>(
  least: number | undefined,
  most: number | undefined,
  count: (value: T) => number,
): Keyword<T>[] {
  const keywords: Keyword<T>[] = [];
  if (isSet(least)) {
    keywords.push((value) => (count(value) < least ? invalid(count(value), `at least ${least} items`) : undefined));
  }
  if (isSet(most)) {
    keywords.push((value) =>
      count(value) > most ? (errors, field) => errors.tooMany(field, count(value), most) : undefined,
    );
  }
  return keywords;
}

/** Null is never among the choices, even where it is listed. */
export function enumKeyword({ enum: choices }: OpenApiSchema): Keyword<Json> | undefined {
  if (!choices?.length) return undefined;
  return (value) => {
    // The server converts a number to the type of each choice, which drops its fraction.
    const isChoice = (choice: Json): boolean =>
      equal(choice, value) || (typeof value === "number" && choice === Math.trunc(value));
    if (value !== null && (choices.includes(value) || choices.some(isChoice))) return undefined;
    return (errors, field) => errors.notSupported(field, value, choices);
  };
}

/** The server takes a number within a billionth above a whole one for whole. */
export function isWhole(value: Numeric): boolean {
  if (isInt64(value)) return true;
  const whole = Math.trunc(value as number);
  return whole > 0 && Number.isSafeInteger(whole) && ((value as number) - whole) / ((value as number) + whole) < 1e-9;
}

function isInt64(value: Numeric): boolean {
  return typeof value === "bigint" || (Number.isInteger(value) && Math.abs(value) < 2 ** 63);
}

/** Against an integer, the server drops a bound's fraction. On x86-64, a bound beyond an int64 becomes the least one. */
function toInt64(bound: number): number {
  return Math.abs(bound) < 2 ** 63 ? Math.trunc(bound) : -(2 ** 63);
}

function isMultiple(value: Numeric, factor: number): boolean {
  if (isInt64(value)) return toInt64(factor) > 0 && BigInt(value) % BigInt(toInt64(factor)) === 0n;
  const quotient = factor < 1 ? (1 / factor) * Number(value) : Number(value) / factor;
  return factor > 0 && Math.abs(quotient) <= Number.MAX_SAFE_INTEGER && isWhole(quotient);
}

function multipleWords(value: Numeric, factor: number): string {
  return `a multiple of ${factor}${factor < 1 && isInt64(value) ? ", and Kubernetes takes no integer for one" : ""}`;
}

/** Of the formats for numbers, only these two are narrower than what JSON can say. */
export function numberFormatKeyword({ type, format }: OpenApiSchema): Keyword<Numeric> | undefined {
  if (type === "integer" && format === "int32") {
    return (value) => (value >= -(2 ** 31) && value < 2 ** 31 ? undefined : invalid(value, "a 32-bit whole number"));
  }
  if (type !== "number" || format !== "float") return undefined;
  return (value) => (Number.isFinite(Math.fround(Number(value))) ? undefined : invalid(value, "a 32-bit float"));
}

function invalid(value: Json, expectation: string): Report {
  return (errors, field) => errors.invalid(field, value, `expected ${expectation}`);
}

// A CRD from a file may hold null for a keyword that it does not use.
function isSet(bound: number | undefined): bound is number {
  return bound !== undefined && bound !== null;
}

function codePoints(text: string): number {
  let count = 0;
  for (const _ of text) count++;
  return count;
}
