import type { Awaitable } from "../../kube/awaitable.ts";
import { compilePattern, type Pattern } from "../../kube/pattern/pattern.ts";
import { type Match, Search, type Wanted } from "../../kube/pattern/search.ts";
import { awaited, canWait } from "../replay.ts";
import { DEADLINE_PASSED, LimitError, meter, scanCost, toil, WORK_LIMIT } from "../values/meter.ts";
import { CelError, type Value } from "../values/value.ts";
import type { Implementation } from "./library.ts";

/** A search does this much work in about ten milliseconds. */
const SLICE = 500_000;

/** The meter's units for one of a search. One that lets other requests through may go on for longer. */
const TOIL_IF_BLOCKING = 2;
const TOIL_IN_SLICES = 0.25;

export function searchCost(textLength: number, patternLength: number): number {
  return scanCost(1 + textLength) * Math.ceil(patternLength / 4);
}

/** A function whose first arguments are a text and a pattern. A constant pattern is compiled at load. */
export function searching(
  apply: (pattern: Pattern, text: string, third: never, fourth: never) => Value,
): Implementation {
  return {
    cost: (text: string, source: string) => searchCost(text.length, source.length),
    run(text: string, source: string, third: never, fourth: never) {
      const pattern = compilePattern(source, (compiled) => {
        toil(10_000 + 500 * source.length + (typeof compiled === "string" ? 0 : 100 * compiled.instructions.length));
      });
      return typeof pattern === "string" ? new CelError(pattern) : apply(pattern, text, third, fourth);
    },
    specialise(source) {
      const pattern = compilePattern(source);
      if (typeof pattern === "string") return new CelError(pattern);
      return (text: string, _source: string, third: never, fourth: never) => apply(pattern, text, third, fourth);
    },
  };
}

/** Counts the search's real work, which the server's cost does not bound. A long one lets other requests through. */
export function findMatches(pattern: Pattern, text: string, wanted: Wanted, limit: number): readonly Match[] {
  const search = new Search(pattern, text, wanted, limit);
  if (text.length * pattern.instructions.length > SLICE && canWait()) {
    const key = `search ${wanted} ${limit} ${pattern.source.length} ${pattern.source}${text}`;
    const mostWork = (WORK_LIMIT - meter.work) / TOIL_IN_SLICES;
    const ended = awaited(key, () => inSlices(search, mostWork, meter.deadline));
    if (ended instanceof CelError) throw new LimitError(ended.message);
    toil(TOIL_IN_SLICES * ended.work + text.length);
    return ended.matches;
  }
  for (let isDone = false; !isDone; ) {
    const { work } = search;
    isDone = search.advance(SLICE);
    toil(TOIL_IF_BLOCKING * (search.work - work));
  }
  return search.matches;
}

function inSlices(search: Search, mostWork: number, deadline: number): Awaitable<Search> {
  if (search.advance(SLICE)) return search;
  if (search.work > mostWork) throw new Error("cost limit exceeded: searching for the pattern takes too much work");
  if (performance.now() > deadline) throw new Error(DEADLINE_PASSED);
  return new Promise((resume) => setTimeout(resume)).then(() => inSlices(search, mostWork, deadline));
}
