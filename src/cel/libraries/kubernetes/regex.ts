import type { RE2JS } from "re2js";
import { compilePattern } from "../../../kube/pattern.ts";
import { scanCost, toil } from "../../values/meter.ts";
import type { Int } from "../../values/numbers.ts";
import { CelError, type Value } from "../../values/value.ts";
import type { Implementation, Library } from "../library.ts";

type Search = (pattern: RE2JS, text: string, limit: Int) => Value;

export function regexLibrary(): Library {
  const matches = searching((pattern, text) => pattern.test(text));
  return {
    "(string).matches(string): bool": matches,
    // The server's cost model overlooks this spelling.
    "matches(string, string): bool": { ...matches, cost: () => 1 },
    "(string).find(string): string": searching((pattern, text) => findAll(pattern, text, 1)[0] ?? ""),
    "(string).findAll(string): list(string)": searching((pattern, text) => findAll(pattern, text, -1)),
    "(string).findAll(string, int): list(string)": searching(findAll),
  };
}

export function searchCost(textLength: number, patternLength: number): number {
  return scanCost(1 + textLength) * Math.ceil(patternLength / 4);
}

function searching(search: Search): Implementation {
  const apply = (pattern: RE2JS, text: string, limit: Int): Value => {
    toil(text.length * (1 + (pattern.programSize() >> 4)));
    return search(pattern, text, limit);
  };
  return {
    cost: (text: string, source: string) => searchCost(text.length, source.length),
    run(text: string, source: string, limit: Int) {
      const pattern = compilePattern(source, () => toil(10_000 + 500 * source.length));
      return typeof pattern === "string" ? new CelError(pattern) : apply(pattern, text, limit);
    },
    specialise(source) {
      const pattern = compilePattern(source);
      if (typeof pattern === "string") return new CelError(pattern);
      return (text: string, _source: string, limit: Int) => apply(pattern, text, limit);
    },
  };
}

/** As in Go, an empty match right after another match does not count. */
function findAll(pattern: RE2JS, text: string, limit: Int): string[] {
  const found: string[] = [];
  const matcher = pattern.matcher(text);
  for (let from = 0, lastEnd = -1; found.length !== limit && from <= text.length && matcher.find(from); ) {
    const end = matcher.end();
    if (end !== lastEnd) found.push(text.slice(matcher.start(), end));
    toil(32);
    lastEnd = end;
    from = end > matcher.start() ? end : end + ((text.codePointAt(end) ?? 0) > 0xffff ? 2 : 1);
  }
  return found;
}
