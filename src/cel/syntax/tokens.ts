import { ExpressionFault } from "../compile-error.ts";
import { Bytes } from "../values/bytes.ts";

export interface Token {
  readonly kind: "word" | "backticked" | "symbol" | "int" | "uint" | "double" | "quoted" | "end";
  readonly text: string;
  readonly at: number;
  /** What a quoted token stands for. */
  readonly value: string | Bytes;
}

const BLANK = /[ \t\r\n\f]+|\/\/[^\n]*/y;
const OPENING_QUOTE = /([bB]?)([rR]?)("""|'''|"|')/y;
const PLAIN_TOKENS = [
  ["word", /[A-Za-z_]\w*/y],
  ["backticked", /`[\w./ -]+`/y],
  ["double", /\d*\.\d+(?:[eE][+-]?\d+)?|\d+[eE][+-]?\d+/y],
  ["uint", /(?:0x[\da-fA-F]+|\d+)[uU]/y],
  ["int", /0x[\da-fA-F]+|\d+/y],
  ["symbol", /[=!<>]=|&&|\|\||[-+*/%!<>?:.,()[\]{}]/y],
] as const;

const ESCAPE = /\\(?:([abfnrtv"'\\?`])|([0-3][0-7]{2})|[xX]([\da-fA-F]{2})|u([\da-fA-F]{4})|U([\da-fA-F]{8}))/y;
const CONTROLS: Record<string, string> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };
const MISTAKES: Record<string, string> = { "=": "==", "&": "&&", "|": "||" };

/** The token at `offset`, or after the blanks and comments there. */
export function readToken(source: string, offset: number): Token {
  let at = offset;
  while (isAt(BLANK, source, at)) at = BLANK.lastIndex;
  if (at === source.length) return { kind: "end", text: "", at, value: "" };

  OPENING_QUOTE.lastIndex = at;
  const opening = OPENING_QUOTE.exec(source);
  if (opening) return readQuoted(source, opening);

  for (const [kind, pattern] of PLAIN_TOKENS) {
    if (isAt(pattern, source, at)) return { kind, text: source.slice(at, pattern.lastIndex), at, value: "" };
  }
  const character = String.fromCodePoint(source.codePointAt(at) ?? 0);
  const hint = MISTAKES[character] ? `: did you mean ${MISTAKES[character]}?` : "";
  throw new ExpressionFault(at, `syntax error: unexpected character ${JSON.stringify(character)}${hint}`);
}

function isAt(pattern: RegExp, source: string, at: number): boolean {
  pattern.lastIndex = at;
  return pattern.test(source);
}

function readQuoted(source: string, opening: RegExpExecArray): Token {
  const [{ length }, isBytes, isRaw, quote = ""] = opening;
  /** Runs of text, and the codes of the numeric escapes between them. */
  const parts: (string | number)[] = [];
  let start = opening.index + length;
  let at = start;
  while (!source.startsWith(quote, at)) {
    const character = source[at];
    if (character === undefined || (quote.length === 1 && (character === "\n" || character === "\r"))) {
      throw new ExpressionFault(opening.index, `syntax error: this text has no closing ${quote}`);
    }
    if (character !== "\\" || isRaw) at++;
    else {
      parts.push(unixLines(source.slice(start, at)), readEscape(source, at, Boolean(isBytes)));
      start = at = ESCAPE.lastIndex;
    }
  }
  parts.push(unixLines(source.slice(start, at)));
  const text = source.slice(opening.index, at + quote.length);
  return { kind: "quoted", text, at: opening.index, value: isBytes ? joinBytes(parts) : joinText(parts) };
}

function readEscape(source: string, at: number, isBytes: boolean): string | number {
  ESCAPE.lastIndex = at;
  const [found, letter, octal, byte, short, long] = ESCAPE.exec(source) ?? [];
  if (!found) throw new ExpressionFault(at, "syntax error: unknown escape: double the backslash, or write r'...'");
  if (letter) return CONTROLS[letter] ?? letter;
  if (octal) return Number.parseInt(octal, 8);
  if (byte) return Number.parseInt(byte, 16);
  if (isBytes) throw new ExpressionFault(at, "syntax error: bytes take no Unicode escapes");
  const code = Number.parseInt(short ?? long ?? "", 16);
  if (code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
    throw new ExpressionFault(at, "syntax error: no such character");
  return code;
}

function unixLines(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

function joinText(parts: readonly (string | number)[]): string {
  return parts.map((part) => (typeof part === "string" ? part : String.fromCodePoint(part))).join("");
}

function joinBytes(parts: readonly (string | number)[]): Bytes {
  return new Bytes(
    parts.map((part) => (typeof part === "string" ? Bytes.of(part).octets : String.fromCharCode(part))).join(""),
  );
}
