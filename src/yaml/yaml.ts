// YAML as kubectl reads it. The root entry must not import this file: the parser is large.
import { type Json, MAX_DEPTH, nestsTooDeep } from "../kube/json.ts";
import { parseJson } from "../kube/json-text.ts";
import { type DocumentText, splitDocuments, YamlError } from "./documents.ts";
import { type DuplicateListener, ValueReader } from "./values.ts";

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

/** JSON is YAML too, but its own parser is many times faster. */
export function asJson(text: string): Json | undefined {
  if (!/^\s*\{/.test(text)) return undefined;
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}
