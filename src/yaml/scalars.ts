// kubectl reads unquoted scalars by Go's number syntax and YAML 1.1's words. Dates and `12:30` stay strings.

type Plain = null | boolean | number | bigint | string;

const INTEGER = /^([-+]?)(0x[\da-f]+|0o?[0-7]+|0b[01]+|0|[1-9]\d*)$/i;
const FLOAT = /^[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:e[-+]?\d+)?$/i;
const NOT_FINITE = /^(?:[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))$/;
const TRUE = /^(?:y|Y|yes|Yes|YES|true|True|TRUE|on|On|ON)$/;
const FALSE = /^(?:n|N|no|No|NO|false|False|FALSE|off|Off|OFF)$/;
const NULL = /^(?:~|null|Null|NULL|)$/;
const SHORT_DECIMAL = /^[1-9]\d{0,14}$/;
const NUMBER_START = /^[-+.\d]/;
const INT64_BOUND = 2n ** 63n;

/** The value of an unquoted scalar. `.inf` and `.nan` give numbers that JSON cannot hold. */
export function readPlain(text: string): Plain {
  if (SHORT_DECIMAL.test(text)) return Number(text);
  if (NUMBER_START.test(text)) return readNumber(text) ?? text;
  if (text.length > 5) return text;
  if (NULL.test(text)) return null;
  return TRUE.test(text) || (FALSE.test(text) ? false : text);
}

function readNumber(text: string): number | bigint | undefined {
  if (NOT_FINITE.test(text)) return Number(text.replace(/\.inf/i, "Infinity"));
  const digits = text.startsWith("._") ? text : text.replaceAll("_", "");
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
