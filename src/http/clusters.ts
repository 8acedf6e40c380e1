import { LRUCache } from "lru-cache";
import type { Admission } from "../admission.ts";
import type { Awaitable } from "../kube/awaitable.ts";
import { Refusal } from "./responses.ts";

/** Makes one cluster's admission. It is called again after the cluster was dropped from the cache. */
export type ClusterLoader = (name: string) => Promise<Admission>;

const RETRY_AFTER_MS = 5000;
const NOT_LOADED = new Refusal(503, "the cluster's configuration could not be loaded: see Postern's log");
const STILL_LOADING = new Refusal(503, "the cluster's configuration is still loading");

/** The clusters that have been called lately. Each loads on its first call, and fails or lags on its own. */
export class ClusterCache {
  readonly #load: ClusterLoader;
  readonly #loaded: LRUCache<string, Admission>;
  readonly #loading = new Map<string, Promise<Admission | Refusal>>();
  readonly #failedAt = new Map<string, number>();

  constructor(load: ClusterLoader, max: number) {
    this.#load = load;
    this.#loaded = new LRUCache({ max, dispose: (admission) => void admission.close().catch(() => undefined) });
  }

  get(name: string, timeoutMs: number): Awaitable<Admission | Refusal> {
    const loaded = this.#loaded.get(name);
    if (loaded) return loaded;
    if (Date.now() - (this.#failedAt.get(name) ?? 0) < RETRY_AFTER_MS) return NOT_LOADED;

    const loading = this.#loading.get(name) ?? this.#start(name);
    return new Promise((resolve) => {
      const timer = setTimeout(() => {
        // At the edge, work that a finished request began may never end. The next call starts afresh.
        this.#forget(name, loading);
        resolve(STILL_LOADING);
      }, timeoutMs);
      loading.then(resolve).finally(() => clearTimeout(timer));
    });
  }

  loaded(): [name: string, admission: Admission][] {
    return [...this.#loaded.entries()];
  }

  /** How many clusters failed their latest load. */
  get failing(): number {
    return this.#failedAt.size;
  }

  #start(name: string): Promise<Admission | Refusal> {
    const loading: Promise<Admission | Refusal> = this.#load(name)
      .then((admission) => {
        this.#failedAt.delete(name);
        this.#loaded.set(name, admission);
        return admission;
      })
      .catch(() => {
        this.#failedAt.set(name, Date.now());
        return NOT_LOADED;
      })
      .finally(() => this.#forget(name, loading));
    this.#loading.set(name, loading);
    return loading;
  }

  #forget(name: string, loading: Promise<unknown>): void {
    if (this.#loading.get(name) === loading) this.#loading.delete(name);
  }
}
