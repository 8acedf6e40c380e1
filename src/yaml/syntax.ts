import { EVENT_ID, type Event, parseEvents, YAMLException } from "js-yaml";
import { type DocumentText, lineUpTo, positionAt, YamlError } from "./documents.ts";
import type { Refuse } from "./events.ts";
import { mend } from "./mend.ts";
import { checkEvents, EXTRA_COLON, NOT_A_PAIR } from "./strictness.ts";
import { TAB } from "./tabs.ts";

/** A document's syntax: a flat list of events, which point into the text. */
export interface Syntax {
  readonly text: string;
  readonly events: readonly Event[];
}

/** The parser recurses, and runs out of stack well before the depth that JSON may have. */
export const MAX_YAML_DEPTH = 200;
export const TOO_DEEP = `the document nests more than ${MAX_YAML_DEPTH} levels deep`;
export const TEMPLATE = "this looks like a template: render it first, or quote the value";

/** In characters. Twice the largest object, for indentation. */
const MAX_OBJECT_LENGTH = 6 * 1024 * 1024;
/** Each of these marks costs the parser up to 200 bytes. An object with more would not fit in etcd. */
const MAX_MARKS = 1.5 * 1024 * 1024;
const MARK = /[,:[{]|[-?]\s/g;

const CONTROL = /[^\P{Cc}\t\n\r\x85]|[\ufffe\uffff]/u;
/** Whatever `readablePart` may have to act on, in one quick search. */
const UNUSUAL = /[^\t\n\r -~]|\r(?!\n)|^(?:---|\.\.\.)/m;
// In a value, or in the first quoted string of one.
const TEMPLATE_LINE = /^\s*(?:[^\s"']+\s+){0,2}(?:"[^"]*)?\{[{%]/;
const END_MARKER = /\n\.\.\.(?:\s|$)/;

const MISALIGNED = "the keys of a map, and the dashes of a list, must start at the same column";
// These replace the parser's words where those would not tell a user what to do, or would quote a Secret's text.
const PROBLEMS: readonly (readonly [RegExp, string])[] = [
  [/^nesting exceeded/, TOO_DEEP],
  [/^tab characters/, TAB],
  [/^expected ':' after|multiline key|^a whitespace character is expected/, NOT_A_PAIR],
  [/^bad indentation|^end of the stream or/, MISALIGNED],
  [/^unknown escape|^expected hexadecimal/, "invalid escape: for a backslash, write two, or use single quotes"],
  [/^tag name|^undeclared tag/, 'this is no tag: to write text that starts with "!", quote it'],
];

/** Throws a `YamlError` where kubectl would refuse the text. */
export function parseSyntax(document: DocumentText): Syntax {
  const text = readablePart(document);
  const refuse: Refuse = (problem, offset) => {
    const [line = ""] = text.slice(offset - lineUpTo(text, offset).length).split("\n", 1);
    throw new YamlError(likelyCause(line) ?? problem, positionAt(document, offset));
  };
  let events = tryParse(text);
  if (events instanceof YAMLException) events = parseMended(text, refuse);
  checkEvents(text, events, refuse);
  return { text, events };
}

function tryParse(text: string): Event[] | YAMLException {
  try {
    return parseEvents(text, { maxDepth: MAX_YAML_DEPTH + 3 });
  } catch (error) {
    if (error instanceof YAMLException) return error;
    throw error;
  }
}

function parseMended(text: string, refuse: Refuse): Event[] {
  const { mended, unclosed } = mend(text);
  const events = tryParse(mended);
  if (events instanceof YAMLException) {
    const [problem, offset] = describe(events, text);
    if (unclosed === undefined || offset < unclosed || problem === TOO_DEEP) refuse(problem, offset);
    return refuse(describeUnclosed(text[unclosed] as string), unclosed);
  }
  // The parser saw no line breaks or escapes in what was mended.
  for (const event of events) if (event.type === EVENT_ID.SCALAR) event.fast = false;
  return events;
}

/** Like kubectl, read nothing past a `...` line, and take a lone carriage return for a line break. */
function readablePart(document: DocumentText): string {
  const { text } = document;
  const refuseAny = (pattern: RegExp, problem: string): void => {
    const offset = text.search(pattern);
    if (offset !== -1) throw new YamlError(problem, positionAt(document, offset));
  };
  const isUnusual = UNUSUAL.test(text);
  if (isUnusual) refuseAny(/\0/, "this is not text");
  if (text.length > MAX_OBJECT_LENGTH && !/^items:/m.test(text)) {
    refuseAny(/^/, "the document is longer than 6 MiB, and no List: an API server takes no object that large");
  }
  if (hasTooManyMarks(text))
    refuseAny(/^/, "the document has over 1.5 million values or commas: split it into several");
  if (!isUnusual) return text;
  refuseAny(CONTROL, "a control character must be written as an escape, in double quotes");
  refuseAny(/(?<=^|\n)---/, 'only a comment may follow "---" on its line');
  refuseAny(/\r---/, 'kubectl would drop all that follows this "---": end the lines with LF or CRLF, not CR');
  refuseAny(/^\.\.\.(?:\s|$)/, 'a document cannot start with "..."');
  const end = text.search(END_MARKER);
  return (end === -1 ? text : text.slice(0, end + 1)).replace(/\r(?!\n)/g, "\n");
}

function hasTooManyMarks(text: string): boolean {
  if (text.length <= MAX_MARKS) return false;
  let count = 0;
  for (MARK.lastIndex = 0; count <= MAX_MARKS && MARK.test(text); ) count++;
  return count > MAX_MARKS;
}

function likelyCause(line: string): string | undefined {
  if (TEMPLATE_LINE.test(line)) return TEMPLATE;
  return /^\s*\u00a0|[:-]\u00a0/.test(line) ? "this line has a no-break space where YAML needs a plain one" : undefined;
}

function describe({ reason, mark }: YAMLException, text: string): [problem: string, offset: number] {
  const offset = Math.min(mark?.position ?? 0, text.length);
  const before = lineUpTo(text, offset);
  const known = PROBLEMS.find(([pattern]) => pattern.test(reason))?.[1] ?? reason;
  const problem = known === MISALIGNED ? describeStray(before, text[offset] ?? "") : known;

  // A line that lacks its ": " runs on into the next, which is where the parser notices.
  const aboveEnd = text.slice(0, offset - before.length).trimEnd().length;
  const above = lineUpTo(text, aboveEnd).trimStart();
  const runsOn =
    reason.includes("multiline key") ||
    (problem === EXTRA_COLON && !before.includes(": ") && /^[^#:]*:[^ \t]/.test(above));
  return runsOn ? [NOT_A_PAIR, aboveEnd - above.length] : [problem, offset];
}

/** The parser blames the indentation for whatever it did not expect. */
function describeStray(before: string, char: string): string {
  if (/^ *\t/.test(before)) return TAB;
  if (char === ":") return EXTRA_COLON;
  return before.trim() || /[@`%,\]}]/.test(char) ? "unexpected text here: quote the whole value" : MISALIGNED;
}

function describeUnclosed(opening: string): string {
  if (opening === "[" || opening === "{") return `this ${opening} must end with a ${opening === "[" ? "]" : "}"}`;
  return `missing closing ${opening}`;
}
