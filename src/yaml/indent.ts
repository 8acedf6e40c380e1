// kubectl lets a quoted string or a [flow] collection go on at any indentation. The YAML specification does not.
import { CST, Lexer } from "yaml";
import { endOfString } from "../kube/json-text.ts";

export interface Indented {
  readonly text: string;
  /** From an offset in `text` to that of the same character before the indenting. */
  originalOffset(offset: number): number;
}

const MARKERS = new Set<string>([CST.DOCUMENT, CST.SCALAR, CST.FLOW_END]);
// A comment, or else a bracket or quote that is not inside a word.
const FLOW_SYNTAX = /(?<=\s)#.*|[[\]{}]|(?<=[\s[{,]|":)["']/g;

/** Indents every such continuation line past the place where its value starts. */
export function indentContinuations(text: string): Indented {
  const pads: { readonly at: number; readonly width: number }[] = [];
  const parts: string[] = [];
  let copied = 0;
  let added = 0;
  for (let value = nextMultiline(text, 0); value; value = nextMultiline(text, value.end)) {
    const width = value.start - text.lastIndexOf("\n", value.start);
    for (let at = text.indexOf("\n", value.start) + 1; at > 0 && at < value.end; at = text.indexOf("\n", at) + 1) {
      if (added > 16 * text.length) return { text, originalOffset: (offset) => offset };
      parts.push(text.slice(copied, at), " ".repeat(width));
      pads.push({ at: at + added, width });
      copied = at;
      added += width;
    }
  }
  return {
    text: parts.join("") + text.slice(copied),
    originalOffset: (offset) =>
      pads.reduce((to, { at, width }) => to - Math.max(0, Math.min(width, offset - at)), offset),
  };
}

function nextMultiline(text: string, from: number): { start: number; end: number } | undefined {
  let start = from;
  let skipTo = from;
  let isScalar = false;
  for (const token of new Lexer().lex(text.slice(from))) {
    if (!isScalar && start >= skipTo && /^["'[{]/.test(token)) {
      const end = token === "[" || token === "{" ? endOfFlow(text, start) : endOfQuoted(text, start);
      if (end > text.length) return undefined;
      if (text.slice(start, end).includes("\n")) return { start, end };
      skipTo = end;
    }
    isScalar = token === CST.SCALAR;
    if (!MARKERS.has(token)) start += token.length;
  }
  return undefined;
}

/** Like `endOfQuoted`, it is past the end of the text when nothing closes the value. */
function endOfFlow(text: string, start: number): number {
  let depth = 0;
  FLOW_SYNTAX.lastIndex = start;
  for (let found = FLOW_SYNTAX.exec(text); found; found = FLOW_SYNTAX.exec(text)) {
    const [mark] = found;
    if (mark === '"' || mark === "'") FLOW_SYNTAX.lastIndex = endOfQuoted(text, found.index);
    else if (mark === "[" || mark === "{") depth++;
    else if ((mark === "]" || mark === "}") && --depth === 0) return found.index + 1;
  }
  return text.length + 1;
}

function endOfQuoted(text: string, start: number): number {
  if (text[start] === '"') return endOfString(text, start) + 1;
  let quote = text.indexOf("'", start + 1);
  while (quote !== -1 && text[quote + 1] === "'") quote = text.indexOf("'", quote + 2);
  return (quote === -1 ? text.length : quote) + 1;
}
