import { unicodeEscape } from "../../kube/json-text.ts";

// Control characters, and those that break a line or reverse its direction.
const UNPRINTABLE = /[\p{Cc}\p{Cs}\u2028\u2029\u202a-\u202e\u2066-\u2069\ufffe\uffff]/gu;
const SHORT_ESCAPES = new Map([
  ["\n", "\\n"],
  ["\r", "\\r"],
  ["\t", "\\t"],
]);

/** Users' text as one line that cannot steer a terminal. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (char) => SHORT_ESCAPES.get(char) ?? unicodeEscape(char));
}

/** Like `printable`, but line breaks stay. */
export function printableLines(text: string): string {
  return text.split("\n").map(printable).join("\n");
}

/** Breaks `text` at spaces into lines of at most `width`. A longer word stays whole, and so does an empty line. */
export function wrap(text: string, width: number): string[] {
  return text.match(new RegExp(`\\S.{0,${width - 1}}(?=\\s|$)|\\S+|(?<=\\n)(?=\\n)`, "g")) ?? [""];
}
