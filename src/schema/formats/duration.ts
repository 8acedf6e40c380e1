import { parseGoDuration } from "../../kube/values/duration.ts";

const SECOND = 1_000_000_000n;
const HOUR = 3600n * SECOND;
const WORDY_TERM = /(?<!\d)(\d+)[\t\n\f\r ]*([A-Za-z\u00b5]+)/g;
const UNITS: readonly (readonly [RegExp, bigint])[] = [
  [/^(?:ns$|nano)/i, 1n],
  [/^(?:[u\u00b5]s$|micro)/i, 1000n],
  [/^(?:ms$|milli)/i, 1_000_000n],
  [/^(?:s$|sec)/i, SECOND],
  [/^(?:m$|min)/i, 60n * SECOND],
  [/^(?:hr?$|hour)/i, HOUR],
  [/^(?:d$|day)/i, 24n * HOUR],
  [/^(?:wk?$|week)/i, 168n * HOUR],
];

/** The nanoseconds in a CRD's `format: duration`: Go's `1h30m`, or any text with terms such as `3 days` in it. */
export function parseDuration(text: string): bigint | undefined {
  return parseGoDuration(text) ?? wordyDuration(text);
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
