import { isMap, isScalar, isSeq, type Pair, type ParsedNode } from "yaml";
import type { PathStep } from "./field-errors.ts";
import { type DocumentText, type Position, positionAt } from "./yaml-documents.ts";
import { readPlain } from "./yaml-scalars.ts";
import { parseTree } from "./yaml-tree.ts";

/** A stretch of one line. */
export interface Span extends Position {
  readonly length: number;
}

/** Finds a field by its exact keys and indexes or, if it is absent, the nearest one above it. */
export type Locator = (path: readonly PathStep[]) => Span;

type Entry = Pair<ParsedNode, ParsedNode | null>;

/** Parses the document again: positions are needed only for faults, so no reader keeps them. */
export function createLocator(document: DocumentText): Locator {
  const tree = parseTree(document);
  return (path) => {
    let node = tree.root;
    let [start, end] = node ? node.range : [0, 0];
    for (const step of path) {
      const entry = isMap(node) ? (node.items as Entry[]).findLast(({ key }) => isKey(key, step)) : undefined;
      const item = isSeq(node) && typeof step === "number" ? (node.items[step] as ParsedNode | undefined) : undefined;
      if (entry) [start, end] = [entry.key.range[0], (isScalar(entry.value) ? entry.value : entry.key).range[1]];
      else if (item) [start, end] = item.range;
      else break;
      node = entry ? entry.value : (item as ParsedNode);
    }
    const from = tree.originalOffset(start);
    const [firstLine = ""] = document.text.slice(from, tree.originalOffset(end)).split("\n", 1);
    return { ...positionAt(document, from), length: Math.max(1, firstLine.trimEnd().length) };
  };
}

function isKey(key: ParsedNode, step: PathStep): boolean {
  return isScalar(key) && String(key.type === "PLAIN" ? readPlain(key.source) : key.source) === step;
}
