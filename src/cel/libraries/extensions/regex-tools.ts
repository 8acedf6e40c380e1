import type { Pattern } from "../../../kube/pattern/pattern.ts";
import type { Match } from "../../../kube/pattern/search.ts";
import { allocate } from "../../values/meter.ts";
import type { Int } from "../../values/numbers.ts";
import { NONE, Optional } from "../../values/optional.ts";
import { CelError, type Value } from "../../values/value.ts";
import type { Library } from "../library.ts";
import { findMatches, searching } from "../searching.ts";

/** CEL's extension for regular expressions, which Kubernetes does not enable. */
export function regexToolLibrary(): Library {
  return {
    "regex.extract(string, string): optional(string)": searching((pattern, text) => {
      const found = extract(pattern, text, 1);
      if (found instanceof CelError) return found;
      return found.length > 0 ? new Optional(found[0]) : NONE;
    }),
    "regex.extractAll(string, string): list(string)": searching((pattern, text) => extract(pattern, text, -1)),
    "regex.replace(string, string, string): string": searching((pattern, text, fresh) =>
      replace(pattern, text, fresh, -1),
    ),
    "regex.replace(string, string, string, int): string": searching(replace),
  };
}

/** The matches, or what their one group holds where that is not empty. */
function extract(pattern: Pattern, text: string, limit: number): string[] | CelError {
  const { groupCount } = pattern;
  if (groupCount > 1) return new CelError("the pattern may have one capturing group at most");
  const found = findMatches(pattern, text, "groups", limit).map((match) => groupOf(match, groupCount, text));
  return groupCount === 0 ? found : found.filter(Boolean);
}

/** In `fresh`, `\1` stands for a group and `\\` for a backslash. */
function replace(pattern: Pattern, text: string, fresh: string, limit: Int): Value {
  const pieces = fresh.split(/(\\.?)/s);
  const isBroken = (piece: string): boolean =>
    piece.startsWith("\\") && piece !== "\\\\" && !(/\d/.test(piece) && Number(piece[1]) <= pattern.groupCount);
  const matches = findMatches(pattern, text, "groups", Number(limit));
  if (matches.length > 0 && pieces.some(isBroken)) {
    return new CelError("in the replacement, a backslash must come before a group's number or another backslash");
  }
  let result = "";
  let copiedTo = 0;
  for (const match of matches) {
    result += text.slice(copiedTo, match[0]);
    for (const piece of pieces) {
      if (!piece.startsWith("\\")) result += piece;
      else result += piece === "\\\\" ? "\\" : groupOf(match, Number(piece[1]), text);
      allocate(result.length, 4);
    }
    copiedTo = match[1] as number;
  }
  allocate(result.length);
  return result + text.slice(copiedTo);
}

function groupOf(match: Match, group: number, text: string): string {
  return text.slice(match[2 * group], match[2 * group + 1]);
}
