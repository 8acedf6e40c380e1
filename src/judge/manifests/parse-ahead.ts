import { nestsTooDeep } from "../../kube/json.ts";
import { stringifyJson } from "../../kube/json-text.ts";
import { splitDocuments } from "../../yaml/documents.ts";
import { asJson, parseDocument } from "../../yaml/yaml.ts";
import type { Input, ParsedDocument } from "./manifest.ts";

/** In characters. It bounds what waits in memory. */
const LONGEST_INPUT = 64 * 1024;

/** An input's documents, unless it is long, or there is something to report of its text. */
export function parseAhead(input: Input): ParsedDocument[] | undefined {
  const documents: ParsedDocument[] = [];
  let length = 0;
  let hasDuplicates = false;
  try {
    for (const { text, line } of splitDocuments(input.read())) {
      if (length + text.length > LONGEST_INPUT) return undefined;
      const given = asJson(text);
      if (nestsTooDeep(given)) return undefined;
      // YAML gives only values that JSON can write. JSON itself does not: 1e999 would come back as null.
      const json = given ? text : stringifyJson(parseDocument({ text, line }, () => (hasDuplicates = true)));
      // An alias makes a value longer than its text.
      length += Math.max(text.length, json.length);
      documents.push({ text, line, json });
    }
  } catch {
    return undefined;
  }
  return hasDuplicates || length > LONGEST_INPUT ? undefined : documents;
}
