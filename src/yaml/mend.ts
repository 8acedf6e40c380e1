// kubectl reads some text that the YAML specification forbids, such as a quoted string or a [flow] collection that goes
// on at any indentation. The parser gets a stand-in of the same length, and values are still read from the original.
import { endOfString } from "../kube/json-text.ts";

/** Indentation, and the marks of list items and explicit keys. */
const LINE_START = /( *)((?:[-?:](?:[ \t]+|(?=[\r\n])))*)/y;
const ANCHORS_AND_TAGS = /[ \t]*(?:[&!]\S*[ \t]*)*/y;
const PLAIN_END = /:(?=\s|$)|[ \t]#|\r?\n|$/g;
const AFTER_KEY = /[ \t]*:(?=\s|$)/y;
const BLOCK_HEADER = /[|>][-+\d]*/y;
/** One token of a flow collection that is not quoted: a comment, a plain scalar or any other character. */
const FLOW_TOKEN = /#.*|[&!][^\s,[\]{}]*|[^\s,[\]{}:?"'](?:[^,[\]{}:#]|:(?!\s)|(?<!\s)#)*|[\s\S]/y;

/** `unclosed` is the offset of a quote or a bracket that nothing closes. */
export function mend(text: string): { mended: string; unclosed: number | undefined } {
  const parts: string[] = [];
  let copied = 0;
  let unclosed: number | undefined;
  for (const { start, end } of nodesToMend(text)) {
    if (end === undefined) {
      unclosed = start;
      break;
    }
    // The parser takes any tab on the line of a flow collection for indentation.
    const before = text.slice(copied, start);
    const lineStart = before.lastIndexOf("\n") + 1;
    parts.push(before.slice(0, lineStart), before.slice(lineStart).replaceAll("\t", " "));
    parts.push(mendNode(text.slice(start, end)));
    // A comment needs no space before it here.
    copied = text[end] === "#" ? endOfLine(text, end) : end;
    parts.push(" ".repeat(copied - end));
  }
  return { mended: parts.join("") + text.slice(copied), unclosed };
}

/** Where the quoted string or flow collection at `start` ends, if it does. */
export function endOfNode(text: string, start: number): number | undefined {
  let [at, depth] = [start, 0];
  do {
    if (text[at] === "[" || text[at] === "{") depth++;
    else if (text[at] === "]" || text[at] === "}") depth--;
    at = endOfToken(text, at);
  } while (depth > 0 && at < text.length);
  return depth > 0 || at > text.length ? undefined : at;
}

/** The quoted strings, flow collections and block scalars' headers, outside of any other. */
function* nodesToMend(text: string): Generator<{ start: number; end: number | undefined }> {
  let parentColumn = -1;
  let isInText = false;
  for (let at = 0; at < text.length; at = endOfLine(text, at) + 1) {
    const [prefix, indent = "", marks = ""] = matchAt(LINE_START, text, at);
    if (/[\r\n]/.test(text[at + indent.length] ?? "") || (isInText && indent.length > parentColumn)) continue;
    if (marks) parentColumn = prefix.trimEnd().length - 1;
    isInText = false;
    at += prefix.length;

    for (;;) {
      const start = at + matchAt(ANCHORS_AND_TAGS, text, at)[0].length;
      const first = text[start] ?? "\n";
      if (/[#\r\n]/.test(first)) break;
      const end = endOfValue(text, start);
      if (end === undefined) return yield { start, end };
      at = end;

      const colon = matchAt(AFTER_KEY, text, at) as RegExpExecArray | null;
      const isBrokenKey = colon && text.slice(start, at).includes("\n");
      if (/["'[{|>]/.test(first) && !isBrokenKey) yield { start, end };
      // The lines below a plain or block scalar are its text, whatever they start with.
      isInText = !colon && !/["'[{*]/.test(first);
      if (!colon) break;
      parentColumn = prefix.length;
      at += colon[0].length;
    }
  }
}

/** Of a plain scalar, the end of its first line; of a block scalar, that of its header. */
function endOfValue(text: string, start: number): number | undefined {
  const first = text[start] as string;
  if (/["'[{]/.test(first)) return endOfNode(text, start);
  return /[|>]/.test(first)
    ? start + matchAt(BLOCK_HEADER, text, start)[0].length
    : matchAt(PLAIN_END, text, start).index;
}

function mendNode(node: string): string {
  let mended = "";
  for (let at = 0, end = 0; at < node.length; at = end) {
    end = endOfToken(node, at);
    const token = node.slice(at, end);
    if (token[0] === "#") mended += " ".repeat(token.length);
    else if (token[0] === '"') mended += token.replace(/\\[\s\S]/g, (pair) => (/['\t\r\n]/.test(pair) ? "__" : pair));
    else mended += token === "-" ? "_" : token;
  }
  return mended.replace(/[\t\r\n]/g, " ");
}

/** It is past the end of the text for a string that is not closed. */
function endOfToken(text: string, start: number): number {
  if (text[start] === '"') return endOfString(text, start) + 1;
  if (text[start] !== "'") return start + matchAt(FLOW_TOKEN, text, start)[0].length;
  let quote = text.indexOf("'", start + 1);
  while (quote !== -1 && text[quote + 1] === "'") quote = text.indexOf("'", quote + 2);
  return (quote === -1 ? text.length : quote) + 1;
}

function endOfLine(text: string, from: number): number {
  const end = text.indexOf("\n", from);
  return end === -1 ? text.length : end;
}

function matchAt(pattern: RegExp, text: string, offset: number): RegExpExecArray {
  pattern.lastIndex = offset;
  return pattern.exec(text) as RegExpExecArray;
}
