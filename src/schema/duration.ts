const SECOND = 1_000_000_000n;
const HOUR = 3600n * SECOND;
const GO_TERM = /(\d*)(?:\.(\d*))?(ns|[uµμ]s|ms|s|m|h)/y;
const WORDY_TERM = /(?<!\d)(\d+)[\t\n\f\r ]*([A-Za-zµ]+)/g;
const UNITS: readonly (readonly [RegExp, bigint])[] = [
  [/^(?:ns$|nano)/i, 1n],
  [/^(?:[uµ]s$|micro)/i, 1000n],
  [/^(?:ms$|milli)/i, 1_000_000n],
  [/^(?:s$|sec)/i, SECOND],
  [/^(?:m$|min)/i, 60n * SECOND],
  [/^(?:hr?$|hour)/i, HOUR],
  [/^(?:d$|day)/i, 24n * HOUR],
  [/^(?:wk?$|week)/i, 168n * HOUR],
];

/** The nanoseconds in a CRD's `format: duration`: Go's `1h30m`, or any text with terms such as `3 days` in it. */
export function parseDuration(text: string): bigint | undefined {
  return goDuration(text) ?? wordyDuration(text);
}

function goDuration(text: string): bigint | undefined {
  const terms = text.replace(/^[+-]/, "");
  let total = 0n;
  GO_TERM.lastIndex = 0;
  while (terms !== "0" && (GO_TERM.lastIndex === 0 || GO_TERM.lastIndex < terms.length)) {
    const [, whole = "", decimals = "", unit = ""] = GO_TERM.exec(terms) ?? [];
    const count = whole + decimals === "" ? undefined : int64(whole);
    if (count === undefined) return undefined;
    const fraction = decimals.slice(0, 18);
    const size = sizeOf(unit) as bigint;
    total += count * size + (BigInt(fraction) * size) / 10n ** BigInt(fraction.length);
  }
  const signed = text.startsWith("-") ? -total : total;
  return BigInt.asIntN(64, signed) === signed ? signed : undefined;
}

function wordyDuration(text: string): bigint | undefined {
  let total: bigint | undefined;
  for (const [, digits = "", unit = ""] of text.matchAll(WORDY_TERM)) {
    const count = int64(digits);
    if (count === undefined) return undefined;
    const size = sizeOf(unit);
    if (size) total = BigInt.asIntN(64, (total ?? 0n) + count * size);
  }
  return total;
}

function sizeOf(unit: string): bigint | undefined {
  return UNITS.find(([spelling]) => spelling.test(unit))?.[1];
}

function int64(digits: string): bigint | undefined {
  const significant = digits.replace(/^0+/, "");
  return significant.length < 20 && BigInt(significant) < 2n ** 63n ? BigInt(significant) : undefined;
}
