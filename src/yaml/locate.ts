import { EVENT_ID, type Event, SCALAR_STYLE } from "js-yaml";
import type { PathStep } from "../kube/field-errors.ts";
import type { DocumentText, Position } from "./documents.ts";
import { endOf, isCollection, isFlow, NOWHERE, type NodeEvent, startOf, textOf } from "./events.ts";
import { jsonRanges } from "./locate-json.ts";
import { endOfNode } from "./mend.ts";
import { readPlain } from "./scalars.ts";
import { parseSyntax, type Syntax } from "./syntax.ts";
import { asJson } from "./yaml.ts";

/** A stretch of one line. */
export interface Span extends Position {
  readonly length: number;
}

/** Finds a field by its exact keys and indexes or, if it is absent, the nearest one above it. */
export type Locator = (path: readonly PathStep[]) => Span;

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
  const syntax = parseSyntax(document);
  const known = new Map<number, Map<PathStep, number>>();
  return (path) => {
    let node = 1;
    let range = rangeOf(syntax, node) ?? [0, 0];
    for (const step of path) {
      if (!known.has(node)) known.set(node, childrenOf(syntax, node));
      const child = known.get(node)?.get(step);
      if (child === undefined) break;
      const own = rangeOf(syntax, child);
      // The key comes just before its value. It is shown with a scalar, and alone for a list or a map.
      const key = typeof step === "string" ? rangeOf(syntax, child - 1) : undefined;
      if (key) range = [key[0], own && !isCollection(syntax.events[child] as Event) ? own[1] : key[1]];
      else range = own ?? range;
      node = child;
    }
    return range;
  };
}

function rangeOf({ text, events }: Syntax, index: number): [start: number, end: number] | undefined {
  const event = events[index] as NodeEvent | undefined;
  if (!event || startOf(event) === NOWHERE) return undefined;
  if (!isCollection(event)) return [startOf(event), endOf(event)];
  return [event.start, (isFlow(event) && endOfNode(text, event.start)) || text.length];
}

/** The event at which each value of a list or a map starts. Of a repeated key, the last counts. */
function childrenOf({ text, events }: Syntax, parent: number): Map<PathStep, number> {
  const children = new Map<PathStep, number>();
  const opening = events[parent];
  if (!opening || !isCollection(opening)) return children;
  for (let at = parent + 1; events[at]?.type !== EVENT_ID.POP; at = afterNode(events, at)) {
    const event = events[at] as Event;
    if (opening.type === EVENT_ID.SEQUENCE) children.set(children.size, at);
    else {
      at = afterNode(events, at);
      if (event.type !== EVENT_ID.SCALAR) continue;
      const key = textOf(text, event);
      children.set(event.style === SCALAR_STYLE.PLAIN ? String(readPlain(key)) : key, at);
    }
  }
  return children;
}

function afterNode(events: readonly Event[], start: number): number {
  let [at, depth] = [start, 0];
  do {
    const event = events[at++] as Event;
    if (isCollection(event)) depth++;
    else if (event.type === EVENT_ID.POP) depth--;
  } while (depth > 0);
  return at;
}
