// The parts that the schemas of postern.yaml and of options are built from. Each words its own faults.
import * as v from "valibot";
import { isObject } from "../kube/json.ts";
import type { NameRule } from "../kube/names.ts";
import { didYouMean, suggest } from "../kube/suggest.ts";

type Shape<T> = v.GenericSchema<unknown, T>;
type Fields<Entries extends v.ObjectEntries> = v.InferOutput<v.StrictObjectSchema<Entries, undefined>>;

/** A key that may be left out. `about` is what editors show. */
export function key<T>(shape: Shape<T>, about: string): v.OptionalSchema<Shape<T>, undefined> {
  return v.optional(required(shape, about));
}

export function required<T>(shape: Shape<T>, about: string): Shape<T> {
  return v.pipe(shape, v.description(about));
}

export function fields<const Entries extends v.ObjectEntries>(entries: Entries): Shape<Fields<Entries>> {
  const known = Object.keys(entries);
  const choices = known.length > 0 ? `: expected one of ${known.join(", ")}` : ": there are none";
  const describe = ({ expected, input }: v.StrictObjectIssue): string => {
    if (expected !== "never") return "is required";
    return `unknown key${didYouMean(suggest(String(input), known)) || choices}`;
  };
  return mapping(v.strictObject(entries, describe));
}

export function mapOf<T>(value: Shape<T>, name: Shape<string> = v.string()): Shape<Record<string, T>> {
  return mapping(v.record(name as v.GenericSchema<string>, value));
}

// Valibot would take a list for an object.
function mapping<T>(shape: Shape<T>): Shape<T> {
  return v.pipe(v.unknown(), v.check(isObject, expected("keys and values")), shape);
}

export function listOf<T>(item: Shape<T>): Shape<T[]> {
  return v.array(item, expected("a list"));
}

export function nonEmptyList<T>(item: Shape<T>): Shape<T[]> {
  return v.pipe(listOf(item), v.nonEmpty("expected at least one entry"));
}

export function text(): Shape<string> {
  return v.pipe(v.string(expected("text")), v.nonEmpty("cannot be empty"));
}

export function matching(pattern: RegExp, what: string): Shape<string> {
  return v.pipe(v.string(expected(what)), v.regex(pattern, expected(what)));
}

export function url(pattern: RegExp, what: string): Shape<string> {
  return where(matching(pattern, what), (text) => URL.canParse(text), `expected ${what}`);
}

export function named(rule: NameRule): Shape<string> {
  return v.pipe(
    text(),
    v.check(
      (name) => rule(name) === undefined,
      ({ input }) => rule(input) as string,
    ),
  );
}

export function flag(): Shape<boolean> {
  return v.boolean(expected("true or false"));
}

export function wholeNumber(least: number, most?: number): Shape<number> {
  const fault = expected(`a whole number from ${least}${most === undefined ? " up" : ` to ${most}`}`);
  const atLeast = v.pipe(v.number(fault), v.integer(fault), v.minValue(least, fault));
  return most === undefined ? atLeast : v.pipe(atLeast, v.maxValue(most, fault));
}

export function oneOf<const Choice extends string>(choices: readonly Choice[]): Shape<Choice> {
  return v.picklist(choices, (issue) => {
    const hint = typeof issue.input === "string" ? didYouMean(suggest(issue.input, choices)) : "";
    return expected(`one of ${choices.join(", ")}`)(issue) + hint;
  });
}

/** Adds a rule that spans several keys. It runs only on a value that has no other fault. */
export function where<T>(shape: Shape<T>, holds: (value: T) => boolean, fault: string): Shape<T> {
  return v.pipe(
    shape,
    v.rawCheck(({ dataset, addIssue }) => {
      if (dataset.typed && !dataset.issues && !holds(dataset.value)) addIssue({ message: fault });
    }),
  );
}

export function exactlyOne<T extends object>(shape: Shape<T>, keys: readonly (keyof T & string)[]): Shape<T> {
  const holds = (value: T): boolean => keys.filter((name) => value[name]).length === 1;
  return where(shape, holds, `give exactly one of ${keys.join(", ")}`);
}

/** The fault never quotes text: it may be a token, pasted where its variable's name belongs. */
export function expected(what: string): (issue: { readonly input: unknown }) => string {
  return ({ input }) => {
    if (typeof input === "string") {
      const isQuoted = /^(a whole number|true or false)/.test(what) && /^(\d+|true|false)$/.test(input);
      return `expected ${what}${isQuoted ? ": drop the quotes" : ""}`;
    }
    if (typeof input === "object") {
      return `expected ${what}, not ${input === null ? "nothing" : Array.isArray(input) ? "a list" : "keys and values"}`;
    }
    return `expected ${what}, not ${input}${what === "text" ? ": quote it" : ""}`;
  };
}
