// kubectl reads unquoted scalars by Go's number syntax and YAML 1.1's words. Dates and `12:30` stay strings.

type Plain = null | boolean | number | bigint | string;

const INTEGER = /^([-+]?)(0x[\da-f]+|0o?[0-7]+|0b[01]+|0|[1-9]\d*)$/i;
const FLOAT = /^[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:e[-+]?\d+)?$/i;
const NOT_FINITE = /^(?:[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))$/;
const WORDS = new Map([
  ...meaning(true, "y Y yes Yes YES true True TRUE on On ON"),
  ...meaning(false, "n N no No NO false False FALSE off Off OFF"),
  ...meaning(null, "~ null Null NULL"),
  ["", null],
]);
const SHORT_DECIMAL = /^[1-9]\d{0,14}$/;
const INT64_BOUND = 2n ** 63n;

/** The value of an unquoted scalar. `.inf` and `.nan` give numbers that JSON cannot hold. */
export function readPlain(text: string): Plain {
  if (mayBeNumber(text)) return SHORT_DECIMAL.test(text) ? Number(text) : (readNumber(text) ?? text);
  const word = text.length <= 5 ? WORDS.get(text) : undefined;
  return word === undefined ? text : word;
}

function meaning(value: boolean | null, words: string): [string, boolean | null][] {
  return words.split(" ").map((word) => [word, value]);
}

function mayBeNumber(text: string): boolean {
  const first = text.charAt(0);
  return (first >= "0" && first <= "9") || first === "-" || first === "+" || first === ".";
}

function readNumber(text: string): number | bigint | undefined {
  if (NOT_FINITE.test(text)) return Number(text.replace(/\.inf/i, "Infinity"));
  const digits = text.startsWith("._") || !text.includes("_") ? text : text.replaceAll("_", "");
  const integer = readInteger(digits);
  if (integer !== undefined) return integer;
  const float = FLOAT.test(digits) ? Number(digits) : Number.NaN;
  if (!Number.isFinite(float)) return undefined;
  // kubectl passes a float through JSON text, where a whole one turns into an integer.
  return Number.isInteger(float) && Math.abs(float) < 2 ** 63 ? narrow(BigInt(String(float))) : float;
}

function readInteger(digits: string): number | bigint | undefined {
  const [, sign, magnitude] = INTEGER.exec(digits) ?? [];
  if (magnitude === undefined) return undefined;
  const size = BigInt(magnitude.replace(/^0(?=\d)/, "0o"));
  const value = sign === "-" ? -size : size;
  if (value >= -INT64_BOUND && value < INT64_BOUND) return narrow(value);
  return !sign && value < 2n * INT64_BOUND ? Number(value) : undefined;
}

function narrow(integer: bigint): number | bigint {
  return Number.isSafeInteger(Number(integer)) ? Number(integer) : integer;
}
