// Where kubectl's scanner and the YAML specification part, token by token.
import { CST, Lexer, Parser } from "yaml";

/** Throws. */
export type Refuse = (problem: string, offset: number) => never;

/** The parser recurses, and runs out of stack well before the depth that JSON may have. */
export const MAX_YAML_DEPTH = 200;
export const TOO_DEEP = `the document nests more than ${MAX_YAML_DEPTH} levels deep`;
export const TAB = "a tab cannot indent YAML: use spaces";
// A tab may follow a value, but it may not start a line, even an empty one, or follow a list's dash.
const BEFORE_INDENT = new Set(["\n", "\r\n", "-"]);

/** The syntax of `text`, refusing what only the specification allows and mending what only kubectl does. */
export function* scan(text: string, refuse: Refuse): Generator<CST.Token> {
  const parser = new Parser();
  let flowDepth = 0;
  let previous = "";
  for (const token of new Lexer().lex(text)) {
    const { offset } = parser;
    let mended: readonly string[] | undefined;
    if (previous === CST.SCALAR) {
      const at = flowDepth > 0 ? token.search(/^:|\?/) : -1;
      if (at !== -1) refuse(`kubectl does not read "${token[at]}" here: quote the value`, offset + at);
    } else if (token === "[" || token === "{") flowDepth++;
    else if (token === "]" || token === "}") flowDepth--;
    else if (token === "-" && flowDepth > 0 && /[,\]}]/.test(text[offset + 1] ?? "")) mended = [CST.SCALAR, token];
    else if (token[0] === '"' && token.includes("\\")) mended = mendEscapes(token, offset, refuse);
    else if (token[0] === "&" && !/^&[\w-]+$/.test(token)) {
      refuse("an anchor's name has letters, digits, - and _", offset);
    } else if (token[0] === "	" && flowDepth === 0 && BEFORE_INDENT.has(previous)) refuse(TAB, offset);
    previous = token;
    for (const part of mended ?? [token]) for (const done of parser.next(part)) yield done;
    if (parser.stack.length > MAX_YAML_DEPTH + 2) refuse(TOO_DEEP, offset);
  }
  yield* parser.end();
}

function mendEscapes(token: string, offset: number, refuse: Refuse): string[] {
  const mended = token.replace(/\\(?:u[dD][89a-fA-F]|.)/g, (sequence, index: number) => {
    if (sequence === "\\/") refuse('kubectl does not read "\\/" in YAML: write "/"', offset + index);
    if (sequence.length > 2) {
      refuse("kubectl does not read surrogate pairs in YAML: write \\U and 8 digits", offset + index);
    }
    return sequence === "\\'" ? "'" : sequence;
  });
  // The spaces keep later offsets true.
  return mended === token ? [token] : [mended, " ".repeat(token.length - mended.length)];
}
