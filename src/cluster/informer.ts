import type { KubeObject } from "../kube/objects.ts";
import { ApiError, hasCode } from "./api-error.ts";
import type { ApiClient } from "./client.ts";
import { pause } from "./pause.ts";
import { type Resource, tidy } from "./resource.ts";
import { Store } from "./store.ts";
import { type WatchEvent, watch } from "./watch.ts";

export interface InformerOptions {
  readonly watchSeconds: number;
  onError(error: Error): void;
}

/** Keeps a copy of one kind's objects, by list then watch, until it is stopped. A failure leaves the last good copy. */
export class Informer {
  readonly #client: ApiClient;
  readonly #kind: string;
  readonly #options: InformerOptions;
  readonly #stop = new AbortController();
  #store: Store | undefined;
  #resource: Resource | undefined;
  /** Where the next watch starts. Without one, the next step is a list. */
  #resourceVersion: string | undefined;
  #confirmedAt = Date.now();

  constructor(client: ApiClient, kind: string, options: InformerOptions) {
    this.#client = client;
    this.#kind = kind;
    this.#options = options;
    void this.#run();
  }

  get synced(): boolean {
    return this.#store !== undefined;
  }

  get ageSeconds(): number {
    return (Date.now() - this.#confirmedAt) / 1000;
  }

  get(name: string, namespace: string): KubeObject | undefined {
    return this.#store?.get(name, namespace);
  }

  /** `undefined` until synced. */
  list(namespace: string): readonly KubeObject[] | undefined {
    return this.#store?.list(namespace);
  }

  stop(): void {
    this.#stop.abort();
  }

  async #run(): Promise<void> {
    const { signal } = this.#stop;
    const watchMs = this.#options.watchSeconds * 1000;
    let setbacks = 0;
    while (!signal.aborted) {
      let started = Infinity;
      let waitMs = 0;
      try {
        if (!this.#resourceVersion) await this.#list();
        started = Date.now();
        if (this.#resource?.verbs.includes("watch") && this.#resourceVersion) await this.#watch(this.#resource);
        else {
          // Not served, or not watchable: look again soon.
          this.#resourceVersion = undefined;
          await pause(watchMs / 6, signal);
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

  async #list(): Promise<void> {
    const limits = { signal: this.#stop.signal };
    const resource = await this.#client.resource(this.#kind, limits);
    const store = new Store();
    let resourceVersion: string | undefined;
    for await (const page of resource ? this.#client.pages(this.#kind, "", limits) : []) {
      for (const object of page.objects) store.set(object);
      resourceVersion = page.resourceVersion;
    }
    this.#resource = resource;
    this.#store = store;
    this.#resourceVersion = resourceVersion;
    this.#confirmedAt = Date.now();
  }

  async #watch(resource: Resource): Promise<void> {
    const seconds = this.#options.watchSeconds;
    const started = Date.now();
    let opened = false;
    try {
      await watch(this.#client.connection, resource, {
        resourceVersion: this.#resourceVersion as string,
        seconds,
        signal: this.#stop.signal,
        onOpen: () => (opened = true),
        onEvent: (event) => this.#apply(resource, event),
      });
      // Not every resource sends bookmarks, but a watch that ran its course missed nothing.
      if (Date.now() - started > seconds * 900) this.#confirmedAt = Date.now();
    } catch (error) {
      // A broken or throttled watch can resume. After an outage or a refusal, the server's history may be another.
      const resumable = error instanceof ApiError ? error.status.code === 429 : opened;
      if (!resumable) this.#resourceVersion = undefined;
      throw error;
    }
  }

  #apply(resource: Resource, { type, object }: WatchEvent): void {
    if (type === "DELETED") this.#store?.delete(object);
    else if (type !== "BOOKMARK") this.#store?.set(tidy(resource, object));
    this.#resourceVersion = object.metadata.resourceVersion;
    this.#confirmedAt = Date.now();
  }
}
