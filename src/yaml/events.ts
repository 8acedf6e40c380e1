import {
  type AliasEvent,
  COLLECTION_STYLE,
  EVENT_ID,
  type Event,
  getScalarValue,
  type MappingEvent,
  SCALAR_STYLE,
  type ScalarEvent,
  type SequenceEvent,
} from "js-yaml";

/** An event that starts a node. A list or a map goes on until its `POP`. */
export type NodeEvent = ScalarEvent | SequenceEvent | MappingEvent | AliasEvent;

/** Throws. */
export type Refuse = (problem: string, offset: number) => never;

/** An offset that an event does not have. */
export const NOWHERE = -1;

const ESCAPE = /\\(?:\r?\n([ \t\r\n]*\n)?|.)/g;

export function isCollection(event: Event): event is SequenceEvent | MappingEvent {
  return event.type === EVENT_ID.SEQUENCE || event.type === EVENT_ID.MAPPING;
}

export function isFlow(event: Event): boolean {
  return isCollection(event) && event.style === COLLECTION_STYLE.FLOW;
}

export function isBlockScalar({ style }: ScalarEvent): boolean {
  return style === SCALAR_STYLE.LITERAL_BLOCK || style === SCALAR_STYLE.FOLDED_BLOCK;
}

function quoteWidth({ style }: ScalarEvent): number {
  return style === SCALAR_STYLE.SINGLE_QUOTED || style === SCALAR_STYLE.DOUBLE_QUOTED ? 1 : 0;
}

/** `NOWHERE` for a value that is left out. */
export function startOf(event: NodeEvent): number {
  if (event.type === EVENT_ID.ALIAS) return event.anchorStart - 1;
  return event.type === EVENT_ID.SCALAR ? event.valueStart - quoteWidth(event) : event.start;
}

export function endOf(event: ScalarEvent | AliasEvent): number {
  return event.type === EVENT_ID.ALIAS ? event.anchorEnd : event.valueEnd + quoteWidth(event);
}

/** A scalar's text, with its escapes read and its lines folded. */
export function textOf(text: string, event: ScalarEvent): string {
  if (event.fast || event.style !== SCALAR_STYLE.DOUBLE_QUOTED) return getScalarValue(text, event);
  const source = text.slice(event.valueStart, event.valueEnd).replace(ESCAPE, asParserReads);
  return getScalarValue(source, { ...event, valueStart: 0, valueEnd: source.length });
}

/** The parser does not know kubectl's \', and drops the empty lines after an escaped line break. */
function asParserReads(sequence: string, emptyLines = ""): string {
  if (sequence === "\\'") return "'";
  return emptyLines ? `${"\\n".repeat(emptyLines.split("\n").length - 1)}\\\n` : sequence;
}
