import { LRUCache } from "lru-cache";
import { RE2JS, RE2JSException } from "re2js";
import { BEGIN_TEXT } from "./conditions.ts";
import { forRe2js } from "./dialect.ts";

/** The operations of re2js's instructions. Those from RUNE on read a character. */
export const OP = { ALT: 1, ALT_MATCH: 2, CAPTURE: 3, EMPTY_WIDTH: 4, FAIL: 5, MATCH: 6, NOP: 7, RUNE: 8 } as const;

const ASCII = 128;
const CACHE_BYTES = 32 * 2 ** 20;
const BYTES_PER_INSTRUCTION = 400;

export interface Instruction {
  readonly op: number;
  /** The next instruction. */
  readonly out: number;
  /** ALT's second choice, CAPTURE's slot, or the conditions of EMPTY_WIDTH. */
  readonly arg: number;
  readonly runes: ArrayLike<number>;
  matchRune(rune: number): boolean;
}

/**
 * A regular expression as Go reads it. re2js parses and compiles it, and search.ts runs the program: re2js's own
 * matchers keep up to 8 MB for each pattern, and can be neither counted nor interrupted.
 */
export class Pattern {
  readonly source: string;
  readonly instructions: readonly Instruction[];
  readonly start: number;
  readonly groupCount: number;
  /** It can match only at the start of the text. */
  readonly isAnchored: boolean;
  /** For each instruction and ASCII character: 1 if it reads it, -1 if not, 0 until that is asked. */
  #answers: Int8Array | undefined;
  #firstCharacters: Uint8Array | undefined;

  constructor(source: string) {
    const { prog, cond, numSubexp } = RE2JS.compile(forRe2js(source)).re2();
    this.source = source;
    this.instructions = prog.inst;
    this.start = prog.start;
    this.groupCount = numSubexp;
    this.isAnchored = (cond & BEGIN_TEXT) !== 0;
  }

  reads(index: number, rune: number): boolean {
    const instruction = this.instructions[index] as Instruction;
    if (rune >= ASCII) return instruction.matchRune(rune);
    const answers = (this.#answers ??= new Int8Array(this.instructions.length * ASCII));
    return (answers[index * ASCII + rune] ||= instruction.matchRune(rune) ? 1 : -1) > 0;
  }

  /** The first offset, from `at` on, where a match might begin. */
  nextCandidate(text: string, at: number): number {
    const first = (this.#firstCharacters ??= this.#findFirstCharacters());
    let offset = at;
    while (offset < text.length) {
      const unit = text.charCodeAt(offset);
      if (unit >= ASCII || first[unit]) break;
      offset++;
    }
    return offset;
  }

  #findFirstCharacters(): Uint8Array {
    const first = new Uint8Array(ASCII);
    const reachable = new Set([this.start]);
    for (const index of reachable) {
      const { op, out, arg } = this.instructions[index] as Instruction;
      if (op === OP.MATCH) return first.fill(1);
      if (op >= OP.RUNE) {
        for (let rune = 0; rune < ASCII; rune++) if (this.reads(index, rune)) first[rune] = 1;
      } else if (op !== OP.FAIL) reachable.add(out);
      if (op === OP.ALT || op === OP.ALT_MATCH) reachable.add(arg);
    }
    return first;
  }

  /** No search makes it grow past this. */
  get bytes(): number {
    const ranges = new Set(this.instructions.map(({ runes }) => runes));
    const rangeBytes = [...ranges].reduce((total, { length }) => total + 4 * length, 0);
    return BYTES_PER_INSTRUCTION * this.instructions.length + rangeBytes;
  }
}

let cache: LRUCache<string, Pattern | string> | undefined;

/** The pattern, or else what is wrong with it. */
export function compilePattern(source: string, onMiss?: (compiled: Pattern | string) => void): Pattern | string {
  cache ??= new LRUCache({
    maxSize: CACHE_BYTES,
    sizeCalculation: (pattern, key) =>
      2 * key.length + (typeof pattern === "string" ? 200 + 2 * pattern.length : pattern.bytes),
  });
  const known = cache.get(source);
  if (known) return known;
  const pattern = compile(source);
  cache.set(source, pattern);
  onMiss?.(pattern);
  return pattern;
}

function compile(source: string): Pattern | string {
  try {
    return new Pattern(source);
  } catch (error) {
    if (error instanceof RE2JSException) return error.message;
    throw error;
  }
}
