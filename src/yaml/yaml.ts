// YAML as kubectl reads it. The root entry must not import this file: `yaml` is large.
import { Document, visit } from "yaml";
import { type Json, MAX_DEPTH, nestsTooDeep } from "../kube/json.ts";
import { parseJson } from "../kube/json-text.ts";
import { type DocumentText, splitDocuments, YamlError } from "./documents.ts";
import { readPlain } from "./scalars.ts";
import { type DuplicateListener, ValueReader } from "./values.ts";

// kubectl refuses these, or takes them for line breaks, unless they are escaped.
const NEEDS_ESCAPE = /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g;

/** The first document of `text` that is not empty, or `null`. Throws a `YamlError`. */
export function parseYaml(text: string): Json {
  for (const document of splitDocuments([text])) {
    const value = parseDocument(document);
    if (value !== null) return value;
  }
  return null;
}

/** Every document of `text` that is not empty. Throws a `YamlError`. */
export function parseYamlDocuments(text: string): Json[] {
  return [...splitDocuments([text])].map((document) => parseDocument(document)).filter((value) => value !== null);
}

/** One document from `splitDocuments`; `null` if it is empty. Throws a `YamlError`. */
export function parseDocument(document: DocumentText, onDuplicate?: DuplicateListener): Json {
  const json = asJson(document.text);
  if (json === undefined) return new ValueReader(document, onDuplicate).read();
  if (!nestsTooDeep(json)) return json;
  throw new YamlError(`the document nests more than ${MAX_DEPTH} levels deep`, { line: document.line, column: 1 });
}

/** JSON is YAML too, but its own parser is fifty times faster. */
export function asJson(text: string): Json | undefined {
  if (!/^\s*\{/.test(text)) return undefined;
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

/** One document, ending in a newline, that kubectl reads back as `value`. */
export function stringifyYaml(value: unknown): string {
  const document = new Document(value, { compat: "yaml-1.1", aliasDuplicateObjects: false });
  visit(document, {
    Scalar(_key, node): void {
      if (typeof node.value === "string" && needsQuotes(node.value)) node.type = "QUOTE_DOUBLE";
    },
  });
  return document
    .toString({ lineWidth: 0, doubleQuotedAsJSON: true })
    .replace(NEEDS_ESCAPE, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

function needsQuotes(text: string): boolean {
  return text === "<<" || readPlain(text) !== text || text.search(NEEDS_ESCAPE) !== -1 || /^\s|^---/.test(text);
}
