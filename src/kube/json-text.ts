import { isObject, type Json, type JsonObject, setKey } from "./json.ts";

// 2^53 has sixteen digits. Spelt out, they let the engine skip ahead, which is seven times faster than `\d{16}`.
const SIXTEEN_DIGITS = /* @__PURE__ */ new RegExp("\\d".repeat(16));
// Inside a string this may match by chance, which only costs the slower path.
const LONG_INTEGER = /[:,[]\s*-?\d{16}/;
const SCALAR = /-?\d[\d.eE+-]*|true|false|null/y;
const INT64_BOUND = 2n ** 63n;

/** `JSON.parse`, except that an int64 which a `number` would round becomes a `bigint`. */
export function parseJson(text: string): Json {
  const value: Json = JSON.parse(text);
  return SIXTEEN_DIGITS.test(text) && LONG_INTEGER.test(text) ? parseExactly(text) : value;
}

/** `JSON.stringify`, except that it writes a `bigint` as an integer. */
export function stringifyJson(value: unknown): string {
  try {
    return JSON.stringify(value);
  } catch {
    return stringifyExactly(value);
  }
}

/** One UTF-16 unit as JSON escapes it, such as `\u001b`. */
export function unicodeEscape(char: string): string {
  return `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

function stringifyExactly(value: unknown): string {
  if (typeof value === "bigint") return String(value);
  if (Array.isArray(value)) return `[${value.map((item) => stringifyExactly(item ?? null)).join(",")}]`;
  if (!isObject(value)) return JSON.stringify(value);
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  return `{${entries.map(([key, item]) => `${JSON.stringify(key)}:${stringifyExactly(item)}`).join(",")}}`;
}

/**
 * Node 20's reviver sees neither a number's text nor a repeated key. `JSON.parse` has accepted this text, so nothing is
 * checked again. `set` puts each value in its object.
 */
export function parseExactly(text: string, set: (object: JsonObject, key: string, value: Json) => void = setKey): Json {
  const root: Json[] = [];
  const open: Json[] = [root];
  let key: string | undefined;

  const add = (value: Json): void => {
    const parent = open.at(-1);
    if (Array.isArray(parent)) parent.push(value);
    else if (key === undefined) key = value as string;
    else {
      set(parent as JsonObject, key, value);
      key = undefined;
    }
  };

  for (let at = 0; at < text.length; at++) {
    const char = text[at] as string;
    if (char === "{" || char === "[") {
      const container = char === "{" ? {} : [];
      add(container);
      open.push(container);
    } else if (char === "}" || char === "]") open.pop();
    else if (char === '"') {
      const end = endOfString(text, at);
      add(JSON.parse(text.slice(at, end + 1)));
      at = end;
    } else if (char > " " && char !== "," && char !== ":") {
      SCALAR.lastIndex = at;
      const [token] = SCALAR.exec(text) as RegExpExecArray;
      add(exactScalar(token));
      at += token.length - 1;
    }
  }
  return root[0] as Json;
}

function exactScalar(token: string): Json {
  const value: Json = JSON.parse(token);
  if (Number.isSafeInteger(value) || !/^-?\d{16,19}$/.test(token)) return value;
  const integer = BigInt(token);
  return integer >= -INT64_BOUND && integer < INT64_BOUND ? integer : value;
}

/** The index of the quote that closes the string opening at `start`, or the text's length if none does. */
export function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end !== -1; end = text.indexOf('"', end + 1)) {
    let backslashes = 0;
    while (text[end - 1 - backslashes] === "\\") backslashes++;
    if (backslashes % 2 === 0) return end;
  }
  return text.length;
}
