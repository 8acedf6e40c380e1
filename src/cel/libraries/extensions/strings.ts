import { allocate, charge, scanCost, scanning, toil } from "../../values/meter.ts";
import type { Int } from "../../values/numbers.ts";
import { codePoints, trimSpace } from "../../values/text.ts";
import { CelError, type List, noOverload, type Value } from "../../values/value.ts";
import { walkCost } from "../kubernetes/lists.ts";
import type { Implementation, Library, Run } from "../library.ts";

export function stringLibrary(): Library {
  const once = (run: Run): Implementation => ({ run, cost: scanning });
  const twice = (run: Run): Implementation => ({ run, cost: (text: string) => scanCost(2 * text.length) });
  return {
    "(string).startsWith(string): bool": once((text: string, start: string) => text.startsWith(start)),
    "(string).endsWith(string): bool": once((text: string, end: string) => text.endsWith(end)),
    "(string).contains(string): bool": {
      run: (text: string, part: string) => text.includes(part),
      cost: (text: string, part: string) => scanning(text) * scanning(part),
    },
    "(string).charAt(int): string": charAt,
    "(string).indexOf(string): int": { run: (text: string, part: string) => indexOf(text, part, 0), cost: walkCost },
    "(string).indexOf(string, int): int": { run: indexOf, cost: walkCost },
    "(string).lastIndexOf(string): int": {
      run: (text: string, part: string) => lastIndexOf(text, part),
      cost: walkCost,
    },
    "(string).lastIndexOf(string, int): int": { run: lastIndexOf, cost: walkCost },
    "(string).lowerAscii(): string": once((text: string) => text.replace(/[A-Z]+/g, (run) => run.toLowerCase())),
    "(string).upperAscii(): string": once((text: string) => text.replace(/[a-z]+/g, (run) => run.toUpperCase())),
    "(string).replace(string, string): string": twice((text: string, old: string, fresh: string) =>
      replace(text, old, fresh, -1),
    ),
    "(string).replace(string, string, int): string": twice(replace),
    "(string).split(string): list(string)": twice((text: string, separator: string) => split(text, separator, -1)),
    "(string).split(string, int): list(string)": twice(split),
    "(string).substring(int): string": once((text: string, start: Int) => substring(text, start)),
    "(string).substring(int, int): string": once(substring),
    "(string).trim(): string": once(trimSpace),
    "(list(string)).join(): string": { run: (list: List) => join(list, ""), cost: () => 0 },
    "(list(string)).join(string): string": { run: join, cost: () => 0 },
    "strings.quote(string): string": once((text: string) => `"${escapeControls(text)}"`),
  };
}

const ESCAPES: Record<string, string> = {
  "\x07": "a",
  "\b": "b",
  "\f": "f",
  "\n": "n",
  "\r": "r",
  "\t": "t",
  "\v": "v",
};

export function escapeControls(text: string): string {
  return text.replace(/["\\\p{Cc}]/gu, (found) => {
    const letter = found === '"' || found === "\\" ? found : ESCAPES[found];
    return letter ? `\\${letter}` : found;
  });
}

function outOfRange(index: Int): CelError {
  return new CelError(`index out of range: ${index}`);
}

function slice(characters: string | string[], start: number, end?: number): string {
  const part = characters.slice(start, end);
  return typeof part === "string" ? part : part.join("");
}

function charAt(text: string, index: Int): Value {
  const characters = codePoints(text);
  return index < 0 || index > characters.length ? outOfRange(index) : (characters[Number(index)] ?? "");
}

function substring(text: string, start: Int, end?: Int): Value {
  const characters = codePoints(text);
  const last = end ?? characters.length;
  if (start < 0 || start > characters.length) return outOfRange(start);
  if (last > characters.length) return outOfRange(last);
  if (start > last) return new CelError(`a substring cannot start at ${start} and end at ${last}`);
  return slice(characters, Number(start), Number(last));
}

function indexOf(text: string, part: string, from: Int): Value {
  return search(text, part, from, (unit) => text.indexOf(part, unit));
}

function lastIndexOf(text: string, part: string, from?: Int): Value {
  const start = from ?? (part === "" ? codePoints(text).length : Math.max(codePoints(text).length - 1, 0));
  // Unlike a forward search, this one compares from scratch at every position.
  toil((text.length * part.length) / 64);
  return search(text, part, start, (unit) => text.lastIndexOf(part, unit));
}

/** `find` takes and gives a position in UTF-16 units. */
function search(text: string, part: string, from: Int, find: (unit: number) => number): Value {
  if (part === "") return from;
  if (from < 0) return outOfRange(from);
  const characters = codePoints(text);
  if (from >= characters.length) return -1;
  const found = find(slice(characters, 0, Number(from)).length);
  return found < 0 || characters === text ? found : codePoints(text.slice(0, found)).length;
}

/** At most `limit` pieces, unless that is negative. An empty separator splits into characters. */
function split(text: string, separator: string, limit: Int): string[] {
  if (limit === 0) return [];
  const pieces = separator === "" ? [...text] : text.split(separator);
  if (limit > 0 && pieces.length > limit) pieces.push(pieces.splice(Number(limit) - 1).join(separator));
  return pieces;
}

/** An empty `old` is found at both ends and between all characters. */
function replace(text: string, old: string, fresh: string, limit: Int): string {
  const pieces = old === "" ? ["", ...text, ""] : text.split(old);
  if (limit >= 0 && pieces.length - 1 > limit) pieces.push(pieces.splice(Number(limit)).join(old));
  allocate(text.length + (pieces.length - 1) * (fresh.length - old.length));
  return pieces.join(fresh);
}

function join(list: List, separator: string): Value {
  let length = Math.max(list.length - 1, 0) * separator.length;
  toil(list.length);
  for (const item of list) {
    if (typeof item !== "string") return noOverload("join", item);
    length += item.length;
  }
  charge(scanCost(2 * length));
  return list.join(separator);
}
