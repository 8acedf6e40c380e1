import { parseGoDuration } from "../../../kube/values/duration.ts";
import { parseFlag } from "../../../kube/values/flag.ts";
import { Bytes, isAscii } from "../../values/bytes.ts";
import { scanCost, scanning, toil } from "../../values/meter.ts";
import {
  checkedInt,
  checkedUint,
  type Double,
  double,
  formatDouble,
  type Int,
  type Uint,
  unbox,
} from "../../values/numbers.ts";
import { checkedTimestamp, Duration, parseTimestamp, SECOND, type Timestamp } from "../../values/time.ts";
import { CelError, shown, TypeValue, typeName, type Value } from "../../values/value.ts";
import { forEach, type Library, ORDERED_TYPES, type Run } from "../library.ts";

export function conversionLibrary(): Library {
  return {
    "dyn(A): dyn": (value: Value) => value,
    "type(A): type": (value: Value) => new TypeValue(typeName(value)),
    ...forEach(ORDERED_TYPES, (type) => ({ [`${type}(${type}): ${type}`]: (value: Value) => value })),

    "int(uint): int": ({ value }: Uint) => checkedInt(value),
    "int(double): int": (value: Double) => truncate(unbox(value), unbox(value) > -(2 ** 63), checkedInt),
    "int(string): int": reading("an int", (text) => readWhole(text, /^[+-]?\d+$/, checkedInt)),
    "int(duration): int": ({ nanos }: Duration) => checkedInt(nanos),
    "int(timestamp): int": ({ seconds }: Timestamp) => seconds,

    "uint(int): uint": (value: Int) => checkedUint(BigInt(value)),
    "uint(double): uint": (value: Double) => truncate(unbox(value), unbox(value) >= 0, checkedUint),
    "uint(string): uint": reading("a uint", (text) => readWhole(text, /^\d+$/, checkedUint)),

    "double(int): double": (value: Int) => double(Number(value)),
    "double(uint): double": ({ value }: Uint) => double(Number(value)),
    "double(string): double": reading("a double", readDouble),

    "bool(string): bool": reading("a bool", parseFlag),

    "string(bool): string": (value: boolean) => String(value),
    "string(int): string": (value: Int) => String(value),
    "string(uint): string": ({ value }: Uint) => String(value),
    "string(double): string": (value: Double) => formatDouble(unbox(value)),
    "string(duration): string": (value: Duration) => value.toString(),
    "string(timestamp): string": (value: Timestamp) => value.toString(),
    "string(bytes): string": {
      run: (bytes: Bytes) => transcoded(bytes.octets, () => bytes.text()),
      cost: ({ octets }: Bytes) => scanCost(octets.length),
      costIfAmbiguous: () => 1,
    },
    "bytes(string): bytes": {
      run: (text: string) => transcoded(text, () => Bytes.of(text)),
      cost: scanning,
      costIfAmbiguous: () => 1,
    },

    "duration(string): duration": reading("a duration such as 1h30m", readDuration),
    // The server declares this one, but cannot run it.
    "duration(int): duration": () => new CelError("duration() takes text, such as '90s'"),
    "timestamp(string): timestamp": reading("a timestamp such as 2024-12-31T23:59:59Z", readTimestamp),
    "timestamp(int): timestamp": (seconds: Int) => checkedTimestamp(BigInt(seconds) * SECOND, 0),
  };
}

/** Only ASCII is the same as text and as bytes. */
function transcoded(units: string, convert: () => Value): Value {
  if (!isAscii(units)) toil(32 * units.length);
  return convert();
}

/** A function that parses text, and names what it wanted if it cannot. */
export function reading(wanted: string, read: (text: string) => Value | undefined): Run {
  return (text: string) => {
    toil(4 * text.length);
    return read(text) ?? unreadable(text, wanted);
  };
}

export function unreadable(text: string, wanted: string): CelError {
  return new CelError(`cannot read ${shown(text)} as ${wanted}`);
}

function truncate(value: number, isAboveLeast: boolean, checked: (whole: bigint) => Value): Value {
  return isAboveLeast && value !== Infinity ? checked(BigInt(Math.trunc(value))) : new CelError("integer overflow");
}

function readWhole(text: string, syntax: RegExp, checked: (whole: bigint) => Value): Value | undefined {
  return syntax.test(text) && Math.abs(Number(text)) <= 2 ** 64 ? checked(BigInt(text)) : undefined;
}

const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
const HEXADECIMAL = /^([+-]?)0x(?=\.?[\da-f])([\da-f]*)(?:\.([\da-f]*))?p([+-]?\d+)$/i;

/** As Go's `strconv.ParseFloat`. */
function readDouble(text: string): Value | undefined {
  if (/^nan$/i.test(text)) return Number.NaN;
  if (/^[+-]?inf(?:inity)?$/i.test(text)) return text.startsWith("-") ? -Infinity : Infinity;
  const digits = text.replace(/(?<=\d)_(?=\d)/g, "");
  const [isHex, sign, whole, fraction = "", power] = HEXADECIMAL.exec(digits) ?? [];
  let value = DECIMAL.test(digits) ? Number(digits) : Number.NaN;
  if (isHex) value = Number(`${sign}1`) * Number(`0x${whole}${fraction}`) * 2 ** (Number(power) - 4 * fraction.length);
  return Number.isFinite(value) ? double(value) : undefined;
}

function readDuration(text: string): Value | undefined {
  const nanos = parseGoDuration(text);
  return nanos === undefined ? undefined : new Duration(nanos);
}

function readTimestamp(text: string): Value | undefined {
  const timestamp = parseTimestamp(text);
  return timestamp && checkedTimestamp(timestamp.nanos, timestamp.offset);
}
