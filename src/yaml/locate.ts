import { isMap, isScalar, isSeq, type Pair, type ParsedNode } from "yaml";
import type { PathStep } from "../kube/field-errors.ts";
import type { DocumentText, Position } from "./documents.ts";
import { jsonRanges } from "./locate-json.ts";
import { readPlain } from "./scalars.ts";
import { parseTree } from "./tree.ts";
import { asJson } from "./yaml.ts";

/** A stretch of one line. */
export interface Span extends Position {
  readonly length: number;
}

/** Finds a field by its exact keys and indexes or, if it is absent, the nearest one above it. */
export type Locator = (path: readonly PathStep[]) => Span;

type Entry = Pair<ParsedNode, ParsedNode | null>;

/** Parses the document again: positions are needed only for faults, so no reader keeps them. */
export function createLocator(document: DocumentText): Locator {
  const { text, line } = document;
  const rangeOf = asJson(text) === undefined ? yamlRanges(document) : jsonRanges(text);
  // A List can have a fault in each of thousands of items, so its lines are counted once.
  const lineStarts = [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];
  return (path) => {
    const [start, end] = rangeOf(path);
    const index = lastAtMost(lineStarts, start);
    const length = text.slice(start, Math.min(end, lineStarts[index + 1] ?? end)).trimEnd().length;
    return { line: line + index, column: start - (lineStarts[index] as number) + 1, length: Math.max(1, length) };
  };
}

function lastAtMost(ascending: readonly number[], limit: number): number {
  let [low, high] = [0, ascending.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if ((ascending[middle] as number) <= limit) low = middle;
    else high = middle;
  }
  return low;
}

function yamlRanges(document: DocumentText): (path: readonly PathStep[]) => [start: number, end: number] {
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
    return [tree.originalOffset(start), tree.originalOffset(end)];
  };
}

function isKey(key: ParsedNode, step: PathStep): boolean {
  return isScalar(key) && String(key.type === "PLAIN" ? readPlain(key.source) : key.source) === step;
}
