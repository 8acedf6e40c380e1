// JSON may hold what kubectl refuses in YAML, such as `\/`, and a List of it is too long for the YAML parser.
import type { PathStep } from "../kube/field-errors.ts";
import { endOfString } from "../kube/json-text.ts";

/** Offsets: `start` is that of the key, if there is one. */
interface Member {
  readonly start: number;
  readonly value: number;
  readonly end: number;
}

const TOKEN = /[[\]{}"]|[^\s[\]{}",:]+/g;

/** For valid JSON: the offsets of a field or, if it is absent, of the nearest one above it. */
export function jsonRanges(text: string): (path: readonly PathStep[]) => [start: number, end: number] {
  const root = text.indexOf("{");
  const known = new Map<number, Map<PathStep, Member>>();
  return (path) => {
    let member: Member = { start: root, value: root, end: root + 1 };
    for (const step of path) {
      if (!known.has(member.value)) known.set(member.value, membersAt(text, member.value));
      const next = known.get(member.value)?.get(step);
      if (!next) break;
      member = next;
    }
    return [member.start, member.end];
  };
}

function membersAt(text: string, open: number): Map<PathStep, Member> {
  const members = new Map<PathStep, Member>();
  if (text[open] !== "{" && text[open] !== "[") return members;
  for (let first = valueAfter(text, open + 1); first; ) {
    const value = text[open] === "{" ? (valueAfter(text, first.end) as typeof first) : first;
    const step = value === first ? members.size : JSON.parse(text.slice(first.start, first.end));
    const isNested = text[value.start] === "{" || text[value.start] === "[";
    members.set(step, { start: first.start, value: value.start, end: isNested ? first.end : value.end });
    first = valueAfter(text, value.end);
  }
  return members;
}

/** The next whole value or key, unless its parent closes first. */
function valueAfter(text: string, from: number): { start: number; end: number } | undefined {
  let start: number | undefined;
  let depth = 0;
  TOKEN.lastIndex = from;
  do {
    const { 0: token, index } = TOKEN.exec(text) as RegExpExecArray;
    start ??= index;
    if (token === '"') TOKEN.lastIndex = endOfString(text, index) + 1;
    else if (token === "{" || token === "[") depth++;
    else if (token === "}" || token === "]") depth--;
  } while (depth > 0);
  return depth < 0 ? undefined : { start, end: TOKEN.lastIndex };
}
