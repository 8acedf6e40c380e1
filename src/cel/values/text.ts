import { toil } from "./meter.ts";

const SURROGATE = /[\ud800-\udfff]/;
// Unlike JavaScript's, Go's white space has U+0085 and lacks U+FEFF.
const SPACE = /\p{White_Space}/u;

/** CEL counts and indexes text by code point. Most text has no other kind of character, and stands for itself. */
export function codePoints(text: string): string | string[] {
  toil(text.length >> 6);
  if (!SURROGATE.test(text)) return text;
  toil(text.length);
  return [...text];
}

/** By code point, where JavaScript's own order is by UTF-16 unit. */
export function compareText(a: string, b: string): number {
  const shared = Math.min(a.length, b.length);
  let index = 0;
  while (index < shared && a.charCodeAt(index) === b.charCodeAt(index)) index++;
  toil(index >> 1);
  return Math.sign((a.codePointAt(index) ?? -1) - (b.codePointAt(index) ?? -1));
}

export function trimSpace(text: string): string {
  let start = 0;
  let end = text.length;
  while (start < end && SPACE.test(text.charAt(start))) start++;
  while (start < end && SPACE.test(text.charAt(end - 1))) end--;
  return text.slice(start, end);
}
