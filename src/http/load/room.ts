import { type Limits, SMALL_BODY_BYTES } from "./limits.ts";
import { Line, Member } from "./line.ts";

// The rest is kept for small bodies, so that a burst of huge ones cannot shut them out.
const LARGE_BODIES_SHARE = 0.75;

/** A large body that is still arriving pushes out only uploads older than this, so that a burst of them makes headway. */
const STALLED_MS = 500;

const WATCH_INTERVAL_MS = 100;

/** What is in flight, in all or for one cluster. */
export class Load {
  /** Those being judged. A request counts only once its body has arrived. */
  requests = 0;
  bytes = 0;
}

/** An upload has lost its place to another request, or has taken too long. */
export type Cut = "evicted" | "late";

/** One request's part of the load. */
export class Ticket extends Member {
  readonly takenAt = performance.now();
  readonly cluster: Load | undefined;
  /** When the request is over at the latest. A Worker drops a request that was reset, and never runs its `finally`. */
  readonly expiresAt: number;
  bytes = 0;
  #onCut: ((why: Cut) => void) | undefined;

  constructor(cluster: Load | undefined, expiresAt: number) {
    super();
    this.cluster = cluster;
    this.expiresAt = expiresAt;
  }

  /**
   * A method, since V8 makes a function that is written as `ticket.onCut = () => …` in the old generation, where it
   * would keep its whole request until a full collection.
   */
  whenCut(listener: (why: Cut) => void): void {
    this.#onCut = listener;
  }

  cut(why: Cut): void {
    this.#onCut?.(why);
  }
}

/**
 * Shares the limits among requests. An upload that has not finished never keeps out another request: it gives way,
 * oldest first. With many clusters, each may take at most half of the room that the others have left, so slow ones
 * cannot fill it.
 */
export class Room {
  readonly limits: Limits;
  readonly load = new Load();
  readonly #uploading = new Line<Ticket>();
  readonly #judging = new Line<Ticket>();
  /** A time, and no flag: a test's fake timer may never fire. */
  #watchedUntil = 0;

  constructor(limits: Limits) {
    this.limits = limits;
  }

  get uploads(): number {
    return this.#uploading.size;
  }

  /** A place for an upload, unless there would be none to judge it in. */
  enter(cluster: Load | undefined, expiresAt: number): Ticket | undefined {
    if (!this.#hasPlace(cluster)) return undefined;
    if (this.#uploading.size >= this.limits.maxRequestsInFlight) {
      const [oldest] = this.#uploading;
      this.#evict(oldest as Ticket);
    }
    const ticket = new Ticket(cluster, expiresAt);
    this.#uploading.add(ticket);
    return ticket;
  }

  /** Looks for late uploads until none is left, with one timer. On Deno, one each takes a tenth more CPU and a fifth more memory. */
  watchUploads(): void {
    if (performance.now() < this.#watchedUntil) return;
    const until = (this.#watchedUntil = performance.now() + WATCH_INTERVAL_MS);
    setTimeout(() => {
      const begunBy = performance.now() - this.limits.bodyTimeoutMs;
      for (const ticket of this.#uploading) if (ticket.takenAt <= begunBy) ticket.cut("late");
      if (this.#watchedUntil !== until) return;
      this.#watchedUntil = 0;
      if (this.#uploading.size > 0) this.watchUploads();
    }, WATCH_INTERVAL_MS);
  }

  /** The body has arrived. False if it cannot be judged now. */
  startJudging(ticket: Ticket): boolean {
    if (!this.#hasPlace(ticket.cluster) || !this.#uploading.delete(ticket)) return false;
    this.#judging.add(ticket);
    this.#count(ticket, 1);
    return true;
  }

  /** Whether the request may grow to `bytes`, if need be at the cost of unfinished uploads. */
  makeRoom(ticket: Ticket, bytes: number): boolean {
    if (!this.#uploading.has(ticket) && !this.#judging.has(ticket)) return false;
    if (this.#fits(ticket, bytes)) return true;
    this.#dropExpired();
    const mustWait = bytes > SMALL_BODY_BYTES && this.#uploading.has(ticket);
    const begunBy = performance.now() - (mustWait ? STALLED_MS : 0);
    const others = [...this.#uploading].filter((other) => other !== ticket && other.bytes && other.takenAt <= begunBy);
    if (!this.#fits(ticket, bytes, others)) return false;
    for (const other of others) if (!this.#fits(ticket, bytes)) this.#evict(other);
    return true;
  }

  hold(ticket: Ticket, bytes: number): void {
    this.load.bytes += bytes - ticket.bytes;
    if (ticket.cluster) ticket.cluster.bytes += bytes - ticket.bytes;
    ticket.bytes = bytes;
  }

  leave(ticket: Ticket): void {
    this.hold(ticket, 0);
    this.#uploading.delete(ticket);
    if (this.#judging.delete(ticket)) this.#count(ticket, -1);
  }

  #hasPlace(cluster: Load | undefined): boolean {
    if (this.#placesFor(cluster) <= 0) this.#dropExpired();
    return this.#placesFor(cluster) > 0;
  }

  #placesFor(cluster: Load | undefined): number {
    return this.limits.maxRequestsInFlight - this.load.requests - (cluster?.requests ?? 0);
  }

  /** A body alone always fits. `gone` are counted as if they had left. */
  #fits(ticket: Ticket, bytes: number, gone: readonly Ticket[] = []): boolean {
    let inAll = this.load.bytes - ticket.bytes;
    let inCluster = ticket.cluster ? ticket.cluster.bytes - ticket.bytes : 0;
    for (const other of gone) {
      inAll -= other.bytes;
      if (ticket.cluster && other.cluster === ticket.cluster) inCluster -= other.bytes;
    }
    if (inAll === 0) return true;
    if (bytes <= SMALL_BODY_BYTES) return bytes <= this.limits.maxBytesInFlight - inAll;
    return Math.max(bytes, inCluster) <= this.limits.maxBytesInFlight * LARGE_BODIES_SHARE - inAll;
  }

  #count({ cluster }: Ticket, change: number): void {
    this.load.requests += change;
    if (cluster) cluster.requests += change;
  }

  #evict(ticket: Ticket): void {
    this.leave(ticket);
    ticket.cut("evicted");
  }

  #dropExpired(): void {
    const now = performance.now();
    for (const ticket of this.#judging) if (ticket.expiresAt < now) this.leave(ticket);
  }
}
