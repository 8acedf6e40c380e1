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
  let pending = "";
  let line = 1;

  function* take(isLast: boolean): Generator<DocumentText> {
    for (let cut = findCut(pending); cut && (isLast || cut.next < pending.length); cut = findCut(pending)) {
      yield withinLimit(pending.slice(0, cut.end), line);
      line += countLines(pending, cut.next);
      pending = pending.slice(cut.next);
    }
  }

  let searched = 0;
  for (const chunk of chunks) {
    pending += chunk;
    // Searching again only once the text has doubled keeps a long document linear.
    if (pending.length < Math.min(2 * searched, MAX_DOCUMENT_LENGTH)) continue;
    yield* take(false);
    searched = withinLimit(pending, line).text.length;
  }
  yield* take(true);
  if (pending) yield withinLimit(pending, line);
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
  const separator = SEPARATOR.exec(text);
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
