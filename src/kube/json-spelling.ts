import type { PathStep } from "./field-errors.ts";
import { getKey, isObject, type Json, type JsonObject, MAX_DEPTH, setKey } from "./json.ts";
import { endOfString, parseExactly } from "./json-text.ts";

/** What the API server sees in a JSON text, and `JSON.parse` does not. */
export interface Spelling {
  /** The keys that one object has twice. */
  readonly duplicates: readonly PathStep[][];
  /** The whole numbers that are written with a point or an exponent, as `1.0` is. */
  readonly fractions: readonly PathStep[][];
  /** If there are duplicates: the value, with a `Repeated` for each of them. */
  readonly unabridged?: Json;
}

/** The values that a text gives for one key, in order. */
export class Repeated {
  readonly values: Json[];

  constructor(values: Json[]) {
    this.values = values;
  }
}

export const PLAIN_SPELLING: Spelling = { duplicates: [], fractions: [] };
const MOST_REPORTED = 100;
const NUMBER = /\d[\d.eE+-]*/y;
// Inside a string either may match by chance, which only costs the scan.
const FRACTION_OR_SPACED_KEY = /\d[.eE][-+\d]+\s*[,\]}]|"\s+:/;

/** `value` is what `text` parsed to, and does not nest too deep. It throws if a value that was overwritten does. */
export function spellingOf(text: string, value: Json): Spelling {
  return FRACTION_OR_SPACED_KEY.test(text) || countKeyEnds(text) !== countKeys(value) ? scan(text) : PLAIN_SPELLING;
}

/** The spelling of one field of the text's object. */
export function spellingUnder(key: string, { duplicates, fractions, unabridged }: Spelling): Spelling {
  const under = (paths: readonly PathStep[][]): PathStep[][] =>
    paths.filter((path) => path[0] === key && path.length > 1).map((path) => path.slice(1));
  const field = isObject(unabridged) ? unabridged[key] : undefined;
  const last = field instanceof Repeated ? field.values.at(-1) : field;
  return { duplicates: under(duplicates), fractions: under(fractions), unabridged: last };
}

function countKeyEnds(text: string): number {
  let count = 0;
  for (let at = text.indexOf('":'); at !== -1; at = text.indexOf('":', at + 2)) count++;
  return count;
}

function countKeys(value: Json | undefined): number {
  if (typeof value !== "object" || value === null) return 0;
  let count = 0;
  if (Array.isArray(value)) for (const item of value) count += countKeys(item);
  else for (const key in value) count += 1 + countKeys(value[key]);
  return count;
}

function scan(text: string): Spelling {
  const duplicates: PathStep[][] = [];
  const fractions: PathStep[][] = [];
  const path: PathStep[] = [];
  const note = (found: PathStep[][]): unknown => found.length < MOST_REPORTED && found.push([...path]);
  /** For each open object its keys so far, and nothing for a list. */
  const open: (Set<string> | undefined)[] = [];
  let isAtKey = false;

  for (let at = 0; at < text.length; at++) {
    const char = text[at] as string;
    if (char === '"') {
      const end = endOfString(text, at);
      if (isAtKey) {
        const raw = text.slice(at + 1, end);
        const key: string = raw.includes("\\") ? JSON.parse(`"${raw}"`) : raw;
        const keys = open[open.length - 1] as Set<string>;
        path[path.length - 1] = key;
        if (keys.has(key)) note(duplicates);
        keys.add(key);
        isAtKey = false;
      }
      at = end;
    } else if (char === "{" || char === "[") {
      isAtKey = char === "{";
      open.push(isAtKey ? new Set() : undefined);
      if (path.push(0) > MAX_DEPTH) throw new Error(`it nests more than ${MAX_DEPTH} levels deep`);
    } else if (char === "}" || char === "]") {
      open.pop();
      path.pop();
    } else if (char === ",") {
      isAtKey = open[open.length - 1] !== undefined;
      if (!isAtKey) path[path.length - 1] = (path[path.length - 1] as number) + 1;
    } else if (char >= "0" && char <= "9") {
      NUMBER.lastIndex = at;
      const [number] = NUMBER.exec(text) as RegExpExecArray;
      if (/[.eE]/.test(number) && Number.isInteger(Number(number))) note(fractions);
      at += number.length - 1;
    }
  }
  return { duplicates, fractions, unabridged: duplicates.length > 0 ? parseExactly(text, addValue) : undefined };
}

function addValue(object: JsonObject, key: string, value: Json): void {
  const earlier = getKey(object, key);
  if (earlier instanceof Repeated) earlier.values.push(value);
  else setKey<unknown>(object, key, earlier === undefined ? value : new Repeated([earlier, value]));
}
