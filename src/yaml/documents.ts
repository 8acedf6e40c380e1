import { endOfString } from "../kube/json-text.ts";

/** The text of one YAML or JSON document. */
export interface DocumentText {
  readonly text: string;
  /** The line of the whole input on which `text` starts, from 1. */
  readonly line: number;
}

/** Line and column count from 1. */
export interface Position {
  readonly line: number;
  readonly column: number;
}

/** Text that kubectl would not read. The message ends with the position; `problem` is the message without it. */
export class YamlError extends Error {
  readonly problem: string;
  readonly position: Position;

  constructor(problem: string, position: Position) {
    super(`${problem} (line ${position.line}, column ${position.column})`);
    this.problem = problem;
    this.position = position;
  }
}

/** In characters. Five times the largest object, to leave room for a List. */
export const MAX_DOCUMENT_LENGTH = 16 * 1024 * 1024;

const SEPARATOR = /(?:^|\n)---[^\S\n]*(?:#[^\n]*)?(?:\n|$)/;
const JSON_START = /^\s*\{\s*"/;

/** Cuts a stream at its `---` lines and between JSON objects, as kubectl does before it parses anything. */
export function* splitDocuments(chunks: Iterable<string>): Generator<DocumentText> {
  const rest = { text: "", line: 1 };
  let searched = 0;
  for (const chunk of chunks) {
    rest.text += chunk;
    // Searching again only once the text has doubled keeps a long document linear.
    if (rest.text.length < Math.min(2 * searched, MAX_DOCUMENT_LENGTH)) continue;
    for (let next = takeFirst(rest, false); next; next = takeFirst(rest, false)) yield next;
    searched = withinLimit(rest.text, rest.line).text.length;
  }
  for (let next = takeFirst(rest, true); next; next = takeFirst(rest, true)) yield next;
  if (rest.text) yield withinLimit(rest.text, rest.line);
}

/** Takes a document off the front of `rest`, if it is sure where that ends. */
function takeFirst(rest: { text: string; line: number }, isAllRead: boolean): DocumentText | undefined {
  const cut = findCut(rest.text);
  if (!cut || (!isAllRead && cut.next === rest.text.length)) return undefined;
  const document = withinLimit(rest.text.slice(0, cut.end), rest.line);
  rest.line += countLines(rest.text, cut.next);
  rest.text = rest.text.slice(cut.next);
  return document;
}

export function positionAt({ text, line }: DocumentText, offset: number): Position {
  return { line: line + countLines(text, offset), column: lineUpTo(text, offset).length + 1 };
}

export function lineUpTo(text: string, offset: number): string {
  return offset === 0 ? "" : text.slice(text.lastIndexOf("\n", offset - 1) + 1, offset);
}

function withinLimit(text: string, line: number): DocumentText {
  if (text.length <= MAX_DOCUMENT_LENGTH) return { text, line };
  throw new YamlError("the document is longer than 16 MiB: split it into several", { line, column: 1 });
}

function findCut(text: string): { end: number; next: number } | undefined {
  const end = JSON_START.test(text) ? endOfJsonBeforeAnother(text) : undefined;
  if (end !== undefined) return { end, next: end };
  const separator = text.includes("---") && SEPARATOR.exec(text);
  if (!separator) return undefined;
  // The line break before the separator belongs to the document: a block scalar keeps it.
  return { end: separator.index + (separator[0][0] === "\n" ? 1 : 0), next: separator.index + separator[0].length };
}

/** Where the next object starts, or the line that it starts on. */
function endOfJsonBeforeAnother(text: string): number | undefined {
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    const char = text[at];
    if (char === '"') at = endOfString(text, at);
    else if (char === "{") depth++;
    else if (char === "}" && --depth === 0) {
      const [, gap] = /^(\s*)\{/.exec(text.slice(at + 1)) ?? [];
      return gap === undefined ? undefined : at + 1 + gap.lastIndexOf("\n") + 1;
    }
  }
  return undefined;
}

function countLines(text: string, end: number): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at !== -1 && at < end; at = text.indexOf("\n", at + 1)) count++;
  return count;
}
