import { EVENT_ID, type Event, SCALAR_STYLE, type ScalarEvent } from "js-yaml";
import { endOf, isBlockScalar, isCollection, isFlow, NOWHERE, type Refuse, startOf } from "./events.ts";

export const TAB = "a tab cannot indent YAML: use spaces";

/** A tab may follow a value, but it may not start a line, even an empty one, or follow a list's dash. */
const INDENTING_TAB = /\n(?: |[-?:] )*[-?]?\t/;
/** Below a plain scalar, kubectl is still looking for more of it, and skips a tab that comes after spaces. */
const BLANKS_AFTER_PLAIN = /^(?:[ \t\r]|\n(?=[ \r\n]))*/;
const HEADER_WITH_INDENT = /[|>][-+]?\d[-+]?[ \t]*(?:#.*)?\r?$/;

/** Refuses the tabs that only the YAML specification allows. */
export function checkTabs(text: string, events: readonly Event[], refuse: Refuse): void {
  let [cursor, flowDepth] = [0, 0];
  let [hasLeftFlow, isAfterPlain] = [false, false];

  const checkGap = (end: number): void => {
    const gap = text.slice(cursor, end);
    if (flowDepth > 0 || !gap.includes("\t")) return;
    const blanks = isAfterPlain ? (BLANKS_AFTER_PLAIN.exec(gap)?.[0].length ?? 0) : 0;
    const from = hasLeftFlow ? Math.max(gap.lastIndexOf("]"), gap.lastIndexOf("}"), 0) : blanks;
    const startsLine = cursor + from === 0 || text[cursor + from - 1] === "\n" || /[-?]/.test(gap[from] ?? "");
    const found = INDENTING_TAB.exec((startsLine ? "\n" : "_") + gap.slice(from));
    if (found) refuse(TAB, cursor + from + found.index + found[0].length - 2);
  };

  for (const event of events) {
    if (event.type === EVENT_ID.POP && flowDepth > 0) hasLeftFlow = --flowDepth === 0;
    if (event.type === EVENT_ID.POP || event.type === EVENT_ID.DOCUMENT || startOf(event) === NOWHERE) continue;
    checkGap(startOf(event));
    isAfterPlain = event.type === EVENT_ID.SCALAR && event.style === SCALAR_STYLE.PLAIN && flowDepth === 0;
    cursor = isCollection(event) ? event.start : endOf(event);
    hasLeftFlow = false;
    if (isFlow(event)) flowDepth++;
    else if (event.type === EVENT_ID.SCALAR && isBlockScalar(event)) checkBlock(text, event, refuse);
  }
  checkGap(text.length);
}

/** kubectl measures a block's indentation on its first line, unless the header gives it. */
function checkBlock(text: string, { valueStart, valueEnd }: ScalarEvent, refuse: Refuse): void {
  const first = valueStart + text.slice(valueStart, valueEnd).search(/[^ \r\n]|$/);
  if (first === valueEnd || text[first] !== "\t") return;
  const header = text.slice(text.lastIndexOf("\n", valueStart - 2) + 1, valueStart - 1);
  if (HEADER_WITH_INDENT.test(header)) return;
  refuse('a block cannot start with a tab, unless its header gives the indentation, as "|2" does', first);
}
