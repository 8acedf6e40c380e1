const NANOS: Record<string, number> = { ns: 1, us: 1e3, µs: 1e3, μs: 1e3, ms: 1e6, s: 1e9, m: 6e10, h: 3.6e12 };
const TERM = /(?=\.?\d)(\d*)(?:\.(\d*))?(ns|[u\u00b5\u03bc]s|ms|s|m|h)/y;

/** Nanoseconds, from text such as `1h30m` or `-1.5s`, as Go's `time.ParseDuration` reads it. */
export function parseGoDuration(text: string): bigint | undefined {
  const terms = text.replace(/^[+-]/, "");
  if (terms === "0") return 0n;
  let total = 0n;
  TERM.lastIndex = 0;
  do {
    const [, whole = "", fraction = "", unit] = TERM.exec(terms) ?? [];
    if (!unit || Number(whole) > 2 ** 63) return undefined;
    const nanos = NANOS[unit] ?? 0;
    const digits = fraction.slice(0, 18);
    total += BigInt(whole) * BigInt(nanos) + BigInt(Math.trunc(Number(digits) * (nanos / 10 ** digits.length)));
  } while (TERM.lastIndex < terms.length);
  const signed = text.startsWith("-") ? -total : total;
  return BigInt.asIntN(64, signed) === signed ? signed : undefined;
}
