import { Composer, type ParsedNode, Parser, type YAMLError } from "yaml";
import { type DocumentText, positionAt, YamlError } from "./yaml-documents.ts";

/** A document's syntax, with every scalar still text. */
export interface Tree {
  readonly root: ParsedNode | null;
  /** From an offset in a node's `range` to the offset in the document's text. */
  originalOffset(offset: number): number;
}

const OPTIONS = { schema: "failsafe", uniqueKeys: false, resolveKnownTags: false } as const;

export function parseTree(document: DocumentText): Tree {
  const { text } = document;
  // Like kubectl, read nothing past a `...` line.
  const [parsed] = new Composer(OPTIONS).compose(new Parser().parse(text), true, text.length);
  const error = parsed?.errors.find(isRefused);
  if (error) throw new YamlError(error.message, positionAt(document, error.pos[0]));
  return { root: parsed?.contents ?? null, originalOffset: (offset) => offset };
}

function isRefused({ message }: YAMLError): boolean {
  return !message.startsWith("Comments must be separated");
}
