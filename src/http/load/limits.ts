export interface Limits {
  /** 40 MB unless given: the API server escapes `<` sixfold, so a valid write can make a review of 38 MB. */
  readonly maxBodyBytes: number;
  /** Of all bodies being read or judged, with what they take once parsed. 64 MB unless given. */
  readonly maxBytesInFlight: number;
  /** Of requests being judged, and apart from those, of unfinished uploads. 1,024 unless given. */
  readonly maxRequestsInFlight: number;
  /** How long a body may take to arrive. 10 seconds unless given. */
  readonly bodyTimeoutMs: number;
}

const DEFAULTS: Limits = {
  maxBodyBytes: 40_000_000,
  maxBytesInFlight: 64_000_000,
  maxRequestsInFlight: 1024,
  bodyTimeoutMs: 10_000,
};

/** Nearly every review is smaller than this. */
export const SMALL_BODY_BYTES = 128 * 1024;

export function limitsFrom(given: Partial<Limits> = {}): Limits {
  const entries = Object.entries(given).filter(([, value]) => value !== undefined);
  return { ...DEFAULTS, ...Object.fromEntries(entries) };
}
