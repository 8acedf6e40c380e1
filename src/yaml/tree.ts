import { Composer, type ParsedNode, type YAMLError } from "yaml";
import { type DocumentText, positionAt, YamlError } from "./documents.ts";
import { type Indented, indentContinuations } from "./indent.ts";
import { type Refuse, scan, TAB } from "./tokens.ts";

/** A document's syntax, with every scalar still text. */
export interface Tree {
  readonly root: ParsedNode | null;
  /** From an offset in a node's `range` to the offset in the document's text. */
  originalOffset(offset: number): number;
}

export const TEMPLATE = "this looks like a template: render it first, or quote the value";

const OPTIONS = { schema: "failsafe", uniqueKeys: false, resolveKnownTags: false } as const;
const CONTROL = /[^\P{Cc}\t\n\r\x85]|[\ufffe\uffff]/u;
/** In characters. Twice the largest object, for indentation: reading YAML takes about a second for each MiB. */
const MAX_OBJECT_LENGTH = 6 * 1024 * 1024;
// In a value, or in the first quoted string of one.
const TEMPLATE_LINE = /^\s*(?:[^\s"']+\s+){0,2}(?:"[^"]*)?\{\{/;
const END_MARKER = /\n\.\.\.(?:\s|$)/;
// These replace the parser's words where those would not tell a user what to do.
const PROBLEMS: { readonly [code: string]: string } = {
  TAB_AS_INDENT: TAB,
  BLOCK_AS_IMPLICIT_KEY: 'unexpected ":" in this value: quote it, or check the indentation of the next line',
  MULTILINE_IMPLICIT_KEY: 'expected "key: value": check for a missing ":", or a missing space after one',
};

/** Throws a `YamlError` where kubectl would refuse the text. */
export function parseTree(document: DocumentText): Tree {
  const text = readablePart(document);
  try {
    return compose(document, { text, originalOffset: (offset) => offset });
  } catch (error) {
    const indented = indentContinuations(text);
    if (indented.text === text) throw error;
    return compose(document, indented);
  }
}

/** Like kubectl, read nothing past a `...` line, and take a lone carriage return for a line break. */
function readablePart(document: DocumentText): string {
  const refuseAny = (pattern: RegExp, problem: string): void => {
    const offset = document.text.search(pattern);
    if (offset !== -1) throw new YamlError(problem, positionAt(document, offset));
  };
  refuseAny(/\0/, "this is not text");
  if (document.text.length > MAX_OBJECT_LENGTH && !/^items:/m.test(document.text)) {
    refuseAny(/^/, "the document is longer than 6 MiB, and no List: an API server takes no object that large");
  }
  refuseAny(CONTROL, "a control character must be written as an escape, in double quotes");
  refuseAny(/(?<=^|\n)---/, 'only a comment may follow "---" on its line');
  refuseAny(/\r---/, 'kubectl would drop all that follows this "---": end the lines with LF or CRLF, not CR');
  refuseAny(/^\.\.\.(?:\s|$)/, 'a document cannot start with "..."');
  const end = document.text.search(END_MARKER);
  return (end === -1 ? document.text : document.text.slice(0, end + 1)).replace(/\r(?!\n)/g, "\n");
}

function compose(document: DocumentText, { text, originalOffset }: Indented): Tree {
  const refuse: Refuse = (problem, offset) => {
    const [line = ""] = text.slice(text.lastIndexOf("\n", offset) + 1).split("\n", 1);
    throw new YamlError(likelyCause(line) ?? problem, positionAt(document, originalOffset(offset)));
  };
  const [parsed] = new Composer(OPTIONS).compose(scan(text, refuse), true, text.length);
  const error = parsed?.errors.find(({ message }) => !message.startsWith("Comments must be separated"));
  if (error) refuse(describe(error), error.pos[0]);
  return { root: parsed?.contents ?? null, originalOffset };
}

function likelyCause(line: string): string | undefined {
  if (TEMPLATE_LINE.test(line)) return TEMPLATE;
  return /^\s*\u00a0|[:-]\u00a0/.test(line) ? "this line has a no-break space where YAML needs a plain one" : undefined;
}

/** Without the text that the parser quotes: it could be a Secret's. */
function describe({ code, message }: YAMLError): string {
  const [words = ""] = message.split(/: ["|>]/, 1);
  return PROBLEMS[code] ?? words.replace(/^[A-Z](?=[a-z])/, (initial) => initial.toLowerCase());
}
