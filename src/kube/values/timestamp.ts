/** Formatting a date is slow, and many writes fall in one second. */
let last = { second: Number.NaN, text: "" };

/** A time as the API server writes it: in UTC, to the second. */
export function timestampOf(date: Date): string {
  const second = Math.floor(date.getTime() / 1000);
  if (second !== last.second) last = { second, text: `${date.toISOString().slice(0, 19)}Z` };
  return last.text;
}
