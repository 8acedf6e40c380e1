export interface Limits {
  /** 40 MB unless given: the API server escapes `<` sixfold, so a valid write can make a review of 38 MB. */
  readonly maxBodyBytes: number;
  /** Of all bodies being read or judged, with what they take once parsed. 64 MB unless given. */
  readonly maxBytesInFlight: number;
  /** 1,024 unless given. */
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

// The rest is kept for small bodies, so that a burst of huge ones cannot shut them out.
const LARGE_BODIES_SHARE = 0.75;

export function limitsFrom(given: Partial<Limits> = {}): Limits {
  const entries = Object.entries(given).filter(([, value]) => value !== undefined);
  for (const [name, value] of entries) {
    if (!Object.hasOwn(DEFAULTS, name)) throw new Error(`limits.${name}: no such limit`);
    if (!(Number.isFinite(value) && value > 0)) throw new Error(`limits.${name}: expected a number above 0`);
  }
  return { ...DEFAULTS, ...Object.fromEntries(entries) };
}

/** What is in flight, in all or for one cluster. */
export class Load {
  requests = 0;
  bytes = 0;
}

/**
 * One request's part of the load. A cluster among many may take more only while it holds less than is still free, so
 * any number of slow clusters leave room for the others.
 */
export class Ticket {
  readonly limits: Limits;
  readonly #total: Load;
  readonly #cluster: Load | undefined;
  #bytes = 0;

  static take(limits: Limits, total: Load, cluster: Load | undefined): Ticket | undefined {
    const free = limits.maxRequestsInFlight - total.requests;
    return free > (cluster?.requests ?? 0) ? new Ticket(limits, total, cluster) : undefined;
  }

  private constructor(limits: Limits, total: Load, cluster: Load | undefined) {
    this.limits = limits;
    this.#total = total;
    this.#cluster = cluster;
    total.requests++;
    if (cluster) cluster.requests++;
  }

  /** Of all requests, this one included. */
  get bytesInFlight(): number {
    return this.#total.bytes;
  }

  /** Whether there is room for this request's body to reach `bytes`. A body alone always has room. */
  fits(bytes: number): boolean {
    const others = this.#total.bytes - this.#bytes;
    const free = this.limits.maxBytesInFlight * (bytes > SMALL_BODY_BYTES ? LARGE_BODIES_SHARE : 1) - others;
    if (others === 0) return true;
    return bytes <= free && (bytes <= SMALL_BODY_BYTES || (this.#cluster?.bytes ?? 0) - this.#bytes <= free);
  }

  hold(bytes: number): void {
    this.#total.bytes += bytes - this.#bytes;
    if (this.#cluster) this.#cluster.bytes += bytes - this.#bytes;
    this.#bytes = bytes;
  }

  release(): void {
    this.hold(0);
    this.#total.requests--;
    if (this.#cluster) this.#cluster.requests--;
  }
}
