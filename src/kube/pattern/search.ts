import { conditionsAt } from "./conditions.ts";
import { type Instruction, OP, type Pattern } from "./pattern.ts";

/** Offsets of the text: the match's start and end, then those of each group. A group that took no part has -1. */
export type Match = readonly number[];

/** Whether there is a match at all, where the matches are, or also where their groups are. */
export type Wanted = "presence" | "matches" | "groups";

/** Where a thread began (slot 0), and the edges of groups that it has passed since, latest first. */
interface Trail {
  readonly slot: number;
  readonly at: number;
  readonly before: Trail | undefined;
}

/** A thread without a trail is doomed: an earlier round showed that it leads to no match. */
class Threads {
  readonly indexes: number[] = [];
  readonly trails: (Trail | undefined)[] = [];
  size = 0;

  add(index: number, trail: Trail | undefined): void {
    this.indexes[this.size] = index;
    this.trails[this.size++] = trail;
  }
}

// A step is never interrupted, so all searches share these.
const choices = new Threads();
let visitedIn = new Float64Array(256);
let stepCount = 0;

/**
 * Finds Go's matches, leftmost first, by following every way through the pattern at once, in order of preference.
 * Its memory depends on the pattern alone. It counts its work, and can stop and go on.
 */
export class Search {
  readonly matches: Match[] = [];
  /** About one for each instruction that it has visited. */
  work = 0;
  readonly #pattern: Pattern;
  readonly #text: string;
  readonly #wanted: Wanted;
  readonly #limit: number;
  #threads = new Threads();
  #next = new Threads();
  #at = 0;
  /** No match may begin before this. */
  #from = 0;
  /** The match so far, and the threads that could still replace it with one that the pattern prefers. */
  #best: { trail: Trail; end: number; rivals: number[] } | undefined;
  #isDone: boolean;

  /** A negative `limit` finds all. */
  constructor(pattern: Pattern, text: string, wanted: Wanted, limit: number) {
    this.#pattern = pattern;
    this.#text = text;
    this.#wanted = wanted;
    this.#limit = limit;
    this.#isDone = limit === 0;
    if (visitedIn.length < pattern.instructions.length) visitedIn = new Float64Array(pattern.instructions.length);
  }

  /** Goes on for about so much more work. Gives whether the search is over. */
  advance(work: number): boolean {
    const stop = this.work + work;
    while (!this.#isDone && this.work < stop) {
      if (!this.#best) this.#begin();
      this.#step();
      const { size, trails } = this.#threads;
      const isAlive = size > 0 && trails[size - 1] !== undefined;
      if (this.#best && (!isAlive || this.#wanted === "presence")) this.#accept(this.#best);
      else if (this.#at > this.#text.length || (!isAlive && this.#pattern.isAnchored)) this.#isDone = true;
    }
    return this.#isDone;
  }

  /** A match that begins here is the least preferred. */
  #begin(): void {
    const pattern = this.#pattern;
    if (this.#at < this.#from || (pattern.isAnchored && this.#at > 0)) return;
    if (!pattern.isAnchored && this.#threads.size === 0 && this.#next.size === 0) {
      const candidate = pattern.nextCandidate(this.#text, this.#at);
      this.work += (candidate - this.#at) >> 2;
      this.#at = candidate;
    }
    this.#threads.add(pattern.start, { slot: 0, at: this.#at, before: undefined });
  }

  /** Takes every thread over one character. A match ends those that are less preferred. */
  #step(): void {
    const threads = this.#threads;
    const rune = this.#at < this.#text.length ? (this.#text.codePointAt(this.#at) as number) : -1;
    stepCount++;
    for (let each = 0; each < threads.size; each++) {
      if (this.#follow(threads.indexes[each] as number, threads.trails[each], rune)) break;
    }
    this.#threads = this.#next;
    this.#next = threads;
    threads.size = 0;
    this.#at += rune > 0xffff ? 2 : 1;
  }

  /** Goes down each way from one instruction to where it reads a character. Gives whether one reached a match. */
  #follow(first: number, firstTrail: Trail | undefined, rune: number): boolean {
    const pattern = this.#pattern;
    const at = this.#at;
    let index = first;
    let trail = firstTrail;
    choices.size = 0;
    for (;;) {
      this.work++;
      const { op, out, arg } = pattern.instructions[index] as Instruction;
      let goesOn = visitedIn[index] !== stepCount;
      if (goesOn) {
        visitedIn[index] = stepCount;
        if (op >= OP.RUNE) {
          if (rune >= 0 && pattern.reads(index, rune)) this.#next.add(out, trail);
          goesOn = false;
        } else if (op === OP.ALT || op === OP.ALT_MATCH) choices.add(arg, trail);
        else if (op === OP.EMPTY_WIDTH) goesOn = (arg & ~conditionsAt(this.#text, at)) === 0;
        else if (op === OP.CAPTURE && trail && this.#wanted === "groups") trail = { slot: arg, at, before: trail };
        else if (op === OP.MATCH && trail) {
          this.#best = { trail, end: at, rivals: this.#next.indexes.slice(0, this.#next.size) };
          return true;
        } else goesOn = op === OP.NOP || op === OP.CAPTURE;
      }
      if (goesOn) index = out;
      else if (choices.size === 0) return false;
      else {
        index = choices.indexes[--choices.size] as number;
        trail = choices.trails[choices.size];
      }
    }
  }

  /**
   * The next round starts where the match ended. Its rivals came to nothing, and run again as doomed threads, so that
   * a new thread ends as soon as it joins one. Without that, `a+b|a` would read to the end of "aaa…" for every match.
   */
  #accept({ trail, end, rivals }: { trail: Trail; end: number; rivals: number[] }): void {
    const match = Array<number>(this.#wanted === "groups" ? 2 + 2 * this.#pattern.groupCount : 2).fill(-1);
    for (let mark: Trail | undefined = trail; mark; mark = mark.before) {
      if (match[mark.slot] === -1) match[mark.slot] = mark.at;
    }
    match[1] = end;
    // As in Go, an empty match right after another match does not count.
    if (this.matches.at(-1)?.[1] !== end) this.matches.push(match);
    this.work += 32;
    this.#isDone = this.matches.length === this.#limit;
    this.#best = undefined;
    this.#at = end;
    this.#from = match[0] === end ? end + 1 : end;
    this.#threads.size = 0;
    for (const index of rivals) this.#next.add(index, undefined);
  }
}

/** A few seconds, during which nothing else runs. It allows thirty steps for each character of the largest request. */
const MOST_WORK_AT_ONCE = 100_000_000;

/** Whether the pattern matches anywhere in the text, or `undefined` if that takes too long to tell. */
export function hasMatch(pattern: Pattern, text: string): boolean | undefined {
  const search = new Search(pattern, text, "presence", 1);
  return search.advance(MOST_WORK_AT_ONCE) ? search.matches.length > 0 : undefined;
}
