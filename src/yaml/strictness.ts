// What the parser reads and kubectl does not.
import { EVENT_ID, type Event, SCALAR_STYLE, type ScalarEvent } from "js-yaml";
import { lineUpTo } from "./documents.ts";
import { endOf, isCollection, isFlow, NOWHERE, type Refuse, startOf } from "./events.ts";
import { checkTabs } from "./tabs.ts";

export const EXTRA_COLON = 'unexpected ":" in this value: quote it, or check the indentation of this line';
export const NOT_A_PAIR = 'expected "key: value": check for a missing ":", or a missing space after one';

/** The escapes that JSON has and kubectl lacks, after any backslashes that escape each other. */
const JSON_ESCAPE = /(?<!\\)(?:\\\\)*\\(?:\/|u[dD][89a-fA-F])/;
const FLOW_INDICATOR = /^:|\?|(?<=\s)#/;
const COLON = /\s*:/y;

export function checkEvents(text: string, events: readonly Event[], refuse: Refuse): void {
  let flowDepth = 0;
  for (const event of events) {
    if (event.type === EVENT_ID.SCALAR) {
      if (event.style === SCALAR_STYLE.DOUBLE_QUOTED && !event.fast) checkEscapes(text, event, refuse);
      if (flowDepth > 0 && event.valueStart !== NOWHERE) checkInFlow(text, event, refuse);
    } else if (isFlow(event)) flowDepth++;
    else if (event.type === EVENT_ID.POP && flowDepth > 0) flowDepth--;
    else if (isCollection(event) && (text[event.start] === "&" || text[event.start] === "!")) {
      // The parser takes `a: &b c: d` for a map in a map.
      if (/[^-?:\s]/.test(lineUpTo(text, event.start))) refuse(EXTRA_COLON, event.start);
    }
  }
  if (text.includes("\t")) checkTabs(text, events, refuse);
}

function checkEscapes(text: string, { valueStart, valueEnd }: ScalarEvent, refuse: Refuse): void {
  const found = JSON_ESCAPE.exec(text.slice(valueStart, valueEnd));
  if (!found) return;
  const offset = valueStart + found.index;
  if (found[0].endsWith("/")) refuse('kubectl does not read "\\/" in YAML: write "/"', offset);
  refuse("kubectl does not read surrogate pairs in YAML: write \\U and 8 digits", offset);
}

function checkInFlow(text: string, event: ScalarEvent, refuse: Refuse): void {
  const [start, end] = [startOf(event), endOf(event)];
  const isPlain = event.style === SCALAR_STYLE.PLAIN;
  const found = isPlain && FLOW_INDICATOR.exec(text.slice(start, end));
  if (found) refuse(`kubectl does not read "${found[0]}" here: quote the value`, start + found.index);

  COLON.lastIndex = end;
  if (!COLON.test(text)) return;
  const next = text[COLON.lastIndex];
  if (isPlain && (next === "[" || next === "{")) refuse(NOT_A_PAIR, start);
  const isBroken = text.slice(start, COLON.lastIndex).includes("\n") && !text.endsWith("? ", start);
  if (isBroken) refuse('a key and its ":" must be on one line: check for a missing comma', start);
}
