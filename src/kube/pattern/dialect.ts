import { RE2JSException } from "re2js";
import { className } from "./unicode-classes.ts";

// Quoted text, a Unicode class, another escape, a named group, `[:alpha:]`, and what may open or close a set.
const TOKEN = /\\Q.*?(?:\\E|$)|\\[pP](?:\{\^?[\w -]+\}|[a-z])|\\.|\(\?P?<(\w+)>|\[:\^?\w+:\]|(\[:\]|\[\^?\]?|\])/gs;
const UNICODE_CLASS = /^(\\[pP])\{?(\^?)([\w -]+)/;

/** Go's pattern as re2js must be given it. The two read a few things differently. */
export function forRe2js(source: string): string {
  const groups = new Set<string>();
  const lastColonBracket = source.lastIndexOf(":]");
  let isInSet = false;

  return source.replace(TOKEN, (token: string, group: string | undefined, bracket: string | undefined, at: number) => {
    if (bracket) {
      isInSet = isInSet ? !bracket.endsWith("]") : bracket !== "]" && bracket !== "[:]";
      // re2js takes the end of `[a[:]` for the like of `[:alpha:]`.
      return bracket === "[:]" && at + 1 === lastColonBracket ? "[\\:]" : token;
    }
    if (!group || isInSet) return withClassName(token);
    // Go lets groups share a name. Postern asks for none by its name.
    if (groups.has(group)) return `(?<${group}_at_${at}>`;
    groups.add(group);
    return token;
  });
}

function withClassName(token: string): string {
  const [, start, negation, written] = UNICODE_CLASS.exec(token) ?? [];
  if (!written) return token;
  const name = className(written);
  if (!name) throw new RE2JSException(`error parsing regexp: invalid character class range: \`${token}\``);
  return `${start}{${negation}${name}}`;
}
