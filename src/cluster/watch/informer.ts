import { ApiError, hasCode } from "../api-error.ts";
import type { ApiClient } from "../client.ts";
import { pause } from "../pause.ts";
import { type Resource, tidy } from "../resource.ts";
import type { Query } from "../scopes.ts";
import type { Store } from "../store.ts";
import { type Budget, SizedStore } from "./sized-store.ts";
import { type WatchEvent, watch } from "./watch.ts";

export interface InformerOptions {
  readonly watchSeconds: number;
  readonly budget: Budget;
  onError(error: Error): void;
}

/** How long a copy stays good between a list, or a watch that ran its course, and the next watch. */
const HANDOVER_MS = 1000;
/** A copy that outgrew the budget is tried again after the time of this many watches. */
const OVERFLOW_PAUSE = 20;

/** Keeps a copy of some objects of one kind, by list then watch, until it is stopped. */
export class Informer {
  readonly query: Query;
  /** Whether its first list has ended: whole, or too large to keep. */
  hasLoaded = false;
  readonly #client: ApiClient;
  readonly #options: InformerOptions;
  #stop = new AbortController();
  #store: SizedStore | undefined;
  #resource: Resource | undefined;
  /** Where the next watch starts. Without one, the next step is a list. */
  #resourceVersion: string | undefined;
  #confirmedAt = Date.now();
  #currentUntil = 0;

  constructor(client: ApiClient, query: Query, options: InformerOptions) {
    this.query = query;
    this.#client = client;
    this.#options = options;
    void this.#run(0);
  }

  /** The copy, unless it is known to be missing changes. */
  get current(): Store | undefined {
    return this.#currentUntil === Infinity || Date.now() < this.#currentUntil ? this.#store : undefined;
  }

  get ageSeconds(): number {
    return (Date.now() - this.#confirmedAt) / 1000;
  }

  stop(): void {
    this.#stop.abort();
    this.#drop();
  }

  async #run(delayMs: number): Promise<void> {
    const { signal } = this.#stop;
    const watchMs = this.#options.watchSeconds * 1000;
    let setbacks = 0;
    if (delayMs) await pause(delayMs, signal);
    while (!signal.aborted) {
      let started = Infinity;
      let waitMs = 0;
      try {
        if (!this.#resourceVersion) await this.#list(signal);
        started = Date.now();
        if (this.#resource?.verbs.includes("watch") && this.#resourceVersion) await this.#watch(this.#resource, signal);
        else {
          // Not served, or not watchable: look again soon.
          this.#resourceVersion = undefined;
          this.#currentUntil += watchMs / 6;
          await pause(watchMs / 6, signal);
          continue;
        }
      } catch (error) {
        if (signal.aborted) return;
        // Expiry is routine: the list that follows mends it.
        if (!hasCode(error, 410)) this.#options.onError(error as Error);
        if (error instanceof ApiError) waitMs = 1000 * (error.status.details?.retryAfterSeconds ?? 0);
      }
      // Whatever ends quickly, a failure or a watch that a proxy closes at once, must not be repeated in a tight loop.
      setbacks = Date.now() - started < watchMs / 10 ? setbacks + 1 : 0;
      const backoffMs = setbacks && Math.min(watchMs / 3, (watchMs / 600) * 2 ** setbacks) * (0.5 + Math.random() / 2);
      await pause(Math.max(Math.min(waitMs, 2 * watchMs), backoffMs), signal);
    }
  }

  async #list(signal: AbortSignal): Promise<void> {
    const resource = await this.#client.resource(this.query.kind, { signal });
    signal.throwIfAborted();
    this.#drop();
    const store = (this.#store = new SizedStore(this.#options.budget, () => this.#overflow()));
    let resourceVersion: string | undefined;
    for await (const page of resource ? this.#client.select(this.query, { signal }) : []) {
      for (const object of page.objects) store.set(object);
      resourceVersion = page.resourceVersion;
    }
    signal.throwIfAborted();
    this.hasLoaded = true;
    this.#resource = resource;
    this.#resourceVersion = resourceVersion;
    this.#confirm();
  }

  async #watch(resource: Resource, signal: AbortSignal): Promise<void> {
    const seconds = this.#options.watchSeconds;
    const started = Date.now();
    let opened = false;
    try {
      await watch(this.#client.connection, resource, {
        query: this.query,
        resourceVersion: this.#resourceVersion as string,
        seconds,
        signal,
        onOpen: () => {
          opened = true;
          this.#currentUntil = Infinity;
        },
        onEvent: (event) => this.#apply(resource, event),
      });
    } catch (error) {
      // A broken or throttled watch can resume. After an outage or a refusal, the server's history may be another.
      const resumable = error instanceof ApiError ? error.status.code === 429 : opened;
      if (!resumable) this.#resourceVersion = undefined;
      throw error;
    } finally {
      this.#currentUntil = 0;
    }
    // Not every resource sends bookmarks, but a watch that ran its course missed nothing.
    if (Date.now() - started > seconds * 900) this.#confirm();
  }

  #apply(resource: Resource, { type, object }: WatchEvent): void {
    if (!this.#store) return;
    this.#resourceVersion = object.metadata.resourceVersion;
    this.#confirmedAt = Date.now();
    if (type === "DELETED") this.#store.delete(object);
    else if (type !== "BOOKMARK") this.#store.set(tidy(resource, object));
  }

  #confirm(): void {
    this.#confirmedAt = Date.now();
    this.#currentUntil = this.#confirmedAt + HANDOVER_MS;
  }

  #drop(): void {
    this.#store?.release();
    this.#store = this.#resourceVersion = undefined;
    this.#currentUntil = 0;
  }

  #overflow(): void {
    const { budget, watchSeconds, onError } = this.#options;
    this.stop();
    this.hasLoaded = true;
    this.#stop = new AbortController();
    void this.#run(OVERFLOW_PAUSE * watchSeconds * 1000);
    onError(new Error(`${this.query.kind} does not fit in the cache of ${budget.maxBytes} bytes, and is read live`));
  }
}
