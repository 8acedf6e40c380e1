import type { Io, Output } from "./command.ts";

type Paint = (text: string) => string;

export type Palette = Record<"bold" | "dim" | "red" | "green" | "yellow" | "cyan", Paint>;

// Control characters, and those that break a line or reverse its direction.
const UNPRINTABLE = /[\p{Cc}\p{Cs}\u2028\u2029\u202a-\u202e\u2066-\u2069\ufffe\uffff]/gu;
const SHORT_ESCAPES = new Map([
  ["\n", "\\n"],
  ["\r", "\\r"],
  ["\t", "\\t"],
]);

/** Colours only a terminal, and not when NO_COLOR is set. */
export function paletteFor(output: Output, env: Io["env"]): Palette {
  const hasColour = output.isTTY && !env.NO_COLOR && env.TERM !== "dumb";
  const paint = (on: number, off: number): Paint => (hasColour ? (text) => `\x1b[${on}m${text}\x1b[${off}m` : String);
  return {
    bold: paint(1, 22),
    dim: paint(2, 22),
    red: paint(31, 39),
    green: paint(32, 39),
    yellow: paint(33, 39),
    cyan: paint(36, 39),
  };
}

/** Users' text as one line that cannot steer a terminal. */
export function printable(text: string): string {
  return text.replace(
    UNPRINTABLE,
    (char) => SHORT_ESCAPES.get(char) ?? `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Like `printable`, but line breaks stay. */
export function printableLines(text: string): string {
  return text.split("\n").map(printable).join("\n");
}

/** Breaks `text` at spaces into lines of at most `width`. A longer word stays whole, and so does an empty line. */
export function wrap(text: string, width: number): string[] {
  return text.match(new RegExp(`\\S.{0,${width - 1}}(?=\\s|$)|\\S+|(?<=\\n)(?=\\n)`, "g")) ?? [""];
}
