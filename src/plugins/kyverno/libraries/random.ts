import type { Library } from "../../../cel/libraries/library.ts";
import { awaited } from "../../../cel/replay.ts";
import { toil } from "../../../cel/values/meter.ts";
import type { Value } from "../../../cel/values/value.ts";
import { compilePattern, type Instruction, OP } from "../../../kube/pattern/pattern.ts";
import { type Host, hosted } from "./host.ts";

const USUAL_PATTERN = "[0-9a-z]{8}";
const PRINTABLE = Array.from({ length: 95 }, (_, index) => 32 + index);

export function randomLibrary(): Library {
  const random = hosted((host: Host, pattern: string | null): Value => {
    const source = pattern ?? USUAL_PATTERN;
    const text = awaited(`random ${host.randomCount++} ${source}`, () => textMatching(source, host.context.random));
    toil(10_000 + 500 * source.length + (typeof text === "string" ? 500 * text.length : 0));
    return text;
  });
  return {
    "random(): string": random,
    "random(string): string": random,
    "random.random(): string": random,
    "random.random(string): string": random,
  };
}

/** Takes a random way through the pattern. */
function textMatching(source: string, random: () => number): string {
  const pattern = compilePattern(source);
  if (typeof pattern === "string") throw new Error(pattern);
  let text = "";
  let index = pattern.start;
  for (let steps = 100 * pattern.instructions.length; steps > 0; steps--) {
    const { op, out, arg, runes } = pattern.instructions[index] as Instruction;
    if (op === OP.MATCH) return text;
    if (op === OP.FAIL) break;
    if (op >= OP.RUNE) {
      const choices = PRINTABLE.filter((rune) => pattern.reads(index, rune));
      text += String.fromCodePoint(choices[Math.floor(random() * choices.length)] ?? runes[0] ?? 0);
    }
    index = (op === OP.ALT || op === OP.ALT_MATCH) && random() < 0.5 ? arg : out;
  }
  throw new Error("random() found no text that the pattern matches");
}
