import type { Pattern } from "../../../kube/pattern/pattern.ts";
import type { Int } from "../../values/numbers.ts";
import type { Library } from "../library.ts";
import { findMatches, searching } from "../searching.ts";

export function regexLibrary(): Library {
  const matches = searching((pattern, text) => findMatches(pattern, text, "presence", 1).length > 0);
  return {
    "(string).matches(string): bool": matches,
    // The server's cost model overlooks this spelling.
    "matches(string, string): bool": { ...matches, cost: () => 1 },
    "(string).find(string): string": searching((pattern, text) => findAll(pattern, text, 1)[0] ?? ""),
    "(string).findAll(string): list(string)": searching((pattern, text) => findAll(pattern, text, -1)),
    "(string).findAll(string, int): list(string)": searching(findAll),
  };
}

function findAll(pattern: Pattern, text: string, limit: Int): string[] {
  return findMatches(pattern, text, "matches", Number(limit)).map(([start, end]) => text.slice(start, end));
}
