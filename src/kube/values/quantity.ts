/** How a quantity is written: `12Mi`, `12M` or `12e6`. */
export type QuantityFormat = "binary" | "decimal" | "exponent";

const SYNTAX = /^([+-]?)(\d*)(?:\.(\d*))?(?:([KMGTPE]i)|([numkMGTPE])|[eE]([+-]?\d+))?$/;
// Most quantities: these need no arithmetic to be known as canonical.
const PLAIN = /^[1-9]\d{0,2}(?:[mkMGT]|[KMGT]i)?$/;
const BINARY_SUFFIXES = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
const DECIMAL_SUFFIXES = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
const NANO = -9;
const INT64_MAX = 2n ** 63n - 1n;
/** The longest text that is read, and the most digits that arithmetic adds: `1e999999999` must not fill memory. */
const MOST_DIGITS = 1000;
const CACHE_SIZE = 512;

const parsed = new Map<string, Quantity>();

/** An exact, immutable amount of a resource: `units` × 10^`exponent`. */
export class Quantity {
  readonly format: QuantityFormat;
  readonly #units: bigint;
  readonly #exponent: number;
  /** The server holds this one as a big decimal, and then never calls it an integer. */
  readonly #isWide: boolean;
  #text: string | undefined;

  constructor(units: bigint, exponent = 0, format: QuantityFormat = "decimal", isWide = false, text?: string) {
    this.format = format;
    this.#units = units;
    this.#exponent = exponent;
    this.#isWide = isWide || !isInt64(units);
    this.#text = text;
  }

  get sign(): number {
    return signOf(this.#units);
  }

  /** -1, 0 or 1. */
  compare(other: Quantity): number {
    const exponent = Math.min(this.#exponent, other.#exponent);
    const gap = this.#exponent - other.#exponent;
    if (Math.abs(gap) <= 2 * MOST_DIGITS) return signOf(this.#unitsAt(exponent) - other.#unitsAt(exponent));
    return gap > 0 ? this.sign || 0 - other.sign : 0 - other.sign || this.sign;
  }

  /** The sum has this quantity's format, unless this is zero. */
  add(other: Quantity): Quantity {
    const format = this.#units === 0n ? other.format : this.format;
    const isWide = this.#isWide || other.#isWide;
    const gap = this.#exponent - other.#exponent;
    if (this.#units === 0n || other.#units === 0n || Math.abs(gap) > MOST_DIGITS) {
      const kept = other.#units === 0n || (this.#units !== 0n && gap > 0) ? this : other;
      return new Quantity(kept.#units, kept.#exponent, format, isWide);
    }
    const exponent = Math.min(this.#exponent, other.#exponent);
    return new Quantity(this.#unitsAt(exponent) + other.#unitsAt(exponent), exponent, format, isWide);
  }

  subtract(other: Quantity): Quantity {
    return this.add(new Quantity(-other.#units, other.#exponent, other.format, other.#isWide));
  }

  /** Rounds away from zero to a multiple of 10^`exponent`: -3 gives whole thousandths. */
  roundUp(exponent: number): Quantity {
    if (this.#exponent >= exponent) return this;
    return new Quantity(this.#unitsAt(exponent), exponent, this.format, this.#isWide);
  }

  /** Whole units, rounded away from zero. */
  value(): bigint {
    return this.#unitsAt(0);
  }

  /** Thousandths, rounded away from zero. */
  milliValue(): bigint {
    return this.#unitsAt(-3);
  }

  /** In multiples of 10^`exponent`, as the server counts in 64 bits: a count that does not fit wraps, or becomes 0. */
  count(exponent: number): bigint {
    const units = this.#unitsAt(exponent);
    if (isInt64(units)) return units;
    return this.#isWide || [1, 2, 3, 6, 9].includes(this.#exponent - exponent) ? BigInt.asIntN(64, units) : 0n;
  }

  /** Whether the server finds no fraction. Its count of thousandths gives `7Ei` one. */
  seemsWhole(): boolean {
    return this.count(-3) % 1000n === 0n;
  }

  /** As CEL's `asInteger` sees it: nothing for `1000m` or `1.5Gi`, though both are whole. */
  asInt64(): bigint | undefined {
    if (this.#isWide || this.#exponent < 0) return undefined;
    const value = this.value();
    return isInt64(value) ? value : undefined;
  }

  /** Approximate, and with the server's rounding. */
  toNumber(): number {
    return Number(this.#units) * Number(`1e${this.#exponent}`);
  }

  /** The spelling that the server stores. */
  toString(): string {
    this.#text ??= this.#units === 0n ? "0" : (this.#binaryText() ?? this.#decimalText());
    return this.#text;
  }

  #unitsAt(exponent: number): bigint {
    return shift(this.#units, this.#exponent - exponent);
  }

  #binaryText(): string | undefined {
    if (this.format !== "binary") return undefined;
    let whole = this.value();
    if ((whole > -1024n && whole < 1024n) || this.compare(new Quantity(whole)) !== 0) return undefined;
    let power = 0;
    for (; whole % 1024n === 0n; power++) whole /= 1024n;
    return `${whole}${BINARY_SUFFIXES[power] ?? ""}`;
  }

  #decimalText(): string {
    const all = String(this.#units);
    let end = all.length;
    while (all[end - 1] === "0") end--;
    const exact = this.#exponent + all.length - end;
    const exponent = Math.floor(exact / 3) * 3;
    const digits = all.slice(0, end) + "0".repeat(exact - exponent);
    if (this.format === "exponent") return exponent === 0 ? digits : `${digits}e${exponent}`;
    // Past the last suffix the server writes none: 1000E comes back as 1.
    return digits + (DECIMAL_SUFFIXES[(exponent - NANO) / 3] ?? "");
  }
}

/** Reads a quantity as the server does, or gives nothing if it is malformed. Spaces are not trimmed. */
export function parseQuantity(text: string): Quantity | undefined {
  const known = parsed.get(text);
  if (known) return known;
  const quantity = text === "" || text.length > MOST_DIGITS ? undefined : read(text);
  if (parsed.size === CACHE_SIZE) parsed.clear();
  if (quantity) parsed.set(text, quantity);
  return quantity;
}

/** A quantity from a decoded object, where it is known to be well formed. An absent one is zero. */
export function quantityOf(text: string | undefined): Quantity {
  const quantity = parseQuantity(text ?? "0");
  if (!quantity) throw new Error(`${JSON.stringify(text)} is not a quantity, such as 500m or 1Gi`);
  return quantity;
}

/** The spelling that the server stores for `text`, or nothing if it is malformed. */
export function canonicalQuantity(text: string): string | undefined {
  return PLAIN.test(text) ? text : parseQuantity(text)?.toString();
}

function read(text: string): Quantity | undefined {
  const match = SYNTAX.exec(text);
  if (!match) return undefined;
  const [, sign, written = "", fraction = "", binary, decimal = "", power] = match;
  if (power && !isInt64(BigInt(power))) return undefined;
  const whole = written.replace(/^0+/, "") || "0";
  const digits = whole + fraction;
  const units = BigInt(sign === "-" ? `-${digits}` : digits);
  const hasDigits = written !== "" || fraction !== "";

  // The server reads short spellings into an int64, and keeps their text if it looks canonical: so `+1` survives.
  if (binary) {
    const steps = BINARY_SUFFIXES.indexOf(binary);
    const bytes = units << BigInt(10 * steps);
    if (fraction === "" && whole.length + 3 * steps <= 14) {
      return new Quantity(bytes, 0, "binary", false, units % 8n === 0n ? undefined : text);
    }
    return hasDigits ? wideBinary(shift(bytes, -fraction.length - NANO)) : undefined;
  }
  const format = power ? "exponent" : "decimal";
  const scale = power ? Number(BigInt.asIntN(32, BigInt(power))) : NANO + 3 * DECIMAL_SUFFIXES.indexOf(decimal);
  const exponent = scale - fraction.length;
  if (digits.length <= 18 && exponent >= NANO) {
    const looksCanonical = exponent % 3 === 0 && whole !== "0" && !digits.endsWith("000");
    return new Quantity(units, exponent, format, false, looksCanonical ? text : undefined);
  }
  if (!hasDigits) return undefined;
  const finest = exponent > MOST_DIGITS ? exponent : NANO;
  return new Quantity(shift(units, exponent - finest), finest, format, true);
}

function wideBinary(nanos: bigint): Quantity {
  const size = nanos < 0n ? -nanos : nanos;
  if (size > shift(INT64_MAX, -NANO)) return new Quantity(nanos < 0n ? -INT64_MAX : INT64_MAX, 0, "binary", true);
  return new Quantity(nanos, NANO, size > 0n && size < shift(1n, -NANO) ? "decimal" : "binary", true);
}

/** Multiplies by 10^`places`, rounding away from zero. It saturates far beyond any number that can be read. */
function shift(units: bigint, places: number): bigint {
  if (places === 0) return units;
  const factor = 10n ** BigInt(Math.min(Math.abs(places), 3 * MOST_DIGITS));
  if (places > 0) return units * factor;
  return units / factor + BigInt(signOf(units % factor));
}

function signOf(value: bigint): number {
  return value > 0n ? 1 : value < 0n ? -1 : 0;
}

function isInt64(value: bigint): boolean {
  return BigInt.asIntN(64, value) === value;
}
