// Apart from reading, so that only what writes loads the large `yaml` package.

import { Document, visit } from "yaml";
import { unicodeEscape } from "../kube/json-text.ts";
import { readPlain } from "./scalars.ts";

// kubectl refuses these, or takes them for line breaks, unless they are escaped.
const NEEDS_ESCAPE = /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g;

/** One document, ending in a newline, that kubectl reads back as `value`. */
export function stringifyYaml(value: unknown): string {
  const document = new Document(value, { compat: "yaml-1.1", aliasDuplicateObjects: false });
  visit(document, {
    Scalar(_key, node): void {
      if (typeof node.value === "string" && needsQuotes(node.value)) node.type = "QUOTE_DOUBLE";
    },
  });
  return document.toString({ lineWidth: 0, doubleQuotedAsJSON: true }).replace(NEEDS_ESCAPE, unicodeEscape);
}

function needsQuotes(text: string): boolean {
  return text === "<<" || readPlain(text) !== text || text.search(NEEDS_ESCAPE) !== -1 || /^\s|^---/.test(text);
}
