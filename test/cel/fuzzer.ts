import { inspect } from "node:util";
import { CompileError, type Value } from "../../src/cel/index.ts";
import { isMap, mapGet, mapKeys } from "../../src/cel/values/maps.ts";
import { Boxed, isList } from "../../src/cel/values/value.ts";
import { Grammar } from "./grammar.ts";
import { SPEC } from "./pools.ts";
import { evaluate } from "./support.ts";

const PIECES = [
  ...String.raw`( ) [ ] { } . , : ? .? [? ! - ' " ''' r' b' \ \u \x // 0x 1e u __proto__ constructor has( dyn(`.split(
    " ",
  ),
  ...["\n", "\0", "\ud800", "\ufeff", " in ", "9".repeat(30), ".map(x, [x, x])", ".sortBy(x, x)", "Object{"],
];

/** Damages an expression's bytes: some are changed, dropped, repeated, or mixed with pieces of syntax. */
function damaged(grammar: Grammar): string {
  let bytes = Buffer.from(grammar.expression(2));
  for (let edits = 1 + grammar.below(3); edits > 0; edits--) {
    const start = grammar.below(bytes.length);
    const end = start + grammar.below(8);
    const replacements = [
      () => Buffer.of(grammar.below(256)),
      () => Buffer.of(),
      () => Buffer.from(grammar.pick(PIECES)),
      () => Buffer.from(grammar.pick(PIECES).repeat(grammar.pick([2, 30, 240, 3000]))),
      () => Buffer.from(bytes.toString("latin1", start, end).repeat(grammar.pick([2, 3, 240, 3000])), "latin1"),
    ];
    bytes = Buffer.concat([bytes.subarray(0, start), grammar.pick(replacements)(), bytes.subarray(end)]);
  }
  return bytes.toString(grammar.pick(["utf8", "utf8", "latin1"]));
}

export const SOURCES = {
  grammar: (grammar: Grammar) => grammar.expression(1 + grammar.below(6)),
  bytes: damaged,
};

function isValue(value: Value | undefined, seen = new Set<unknown>()): boolean {
  if (typeof value !== "object") return /^(?:boolean|number|bigint|string)$/.test(typeof value);
  if (value === null || seen.has(value)) return true;
  seen.add(value);
  if (isList(value)) return Array.from(value).every((item) => isValue(item, seen));
  if (!(value instanceof Boxed) && Object.getPrototypeOf(value) !== Object.prototype) return false;
  return !isMap(value) || mapKeys(value).every((key) => isValue(mapGet(value, key), seen));
}

/** Whether the expression compiled. Throws unless it gives a CEL value, a CEL error or a CompileError. */
export function survive(source: string): boolean {
  try {
    const value = evaluate(source, { object: { spec: SPEC } });
    if (!isValue(value)) throw new Error(`not a CEL value: ${inspect(value)}`);
    return true;
  } catch (cause) {
    if (cause instanceof CompileError) return false;
    throw new Error(`failed on ${JSON.stringify(source)}`, { cause });
  }
}

/** Tries `count` expressions, and gives how many of them compiled. */
export function fuzz(write: (grammar: Grammar) => string, seed: number, count: number): number {
  const grammar = new Grammar(seed);
  return Array.from({ length: count }, () => survive(write(grammar))).filter(Boolean).length;
}
