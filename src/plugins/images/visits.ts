import { LRUCache } from "lru-cache";
import type { UrlGuard } from "../outside/fetch.ts";
import type { ImageReference } from "../outside/image-reference.ts";
import { isLoopback, RegistryOutage, Repository } from "../outside/registry.ts";

const TIMEOUT_MS = 8000;
const MOST_AT_ONCE = 256;
const REMEMBERED_MS = 10 * 60_000;
const REMEMBERED_BYTES = 4 * 2 ** 20;
const BYTES_AN_ENTRY = 200;

/** Work at registries. Requests that want the same at the same time share one visit. */
export class Visits<T> {
  readonly #underWay = new Map<string, { readonly result: Promise<T>; readonly until: number }>();

  /** `purpose` tells this work from other work on the same image. */
  make(
    image: ImageReference,
    login: string | undefined,
    purpose: string,
    work: (at: Repository) => Promise<T>,
  ): Promise<T> {
    const key = `${image.registry}/${image.repository} ${image.digest || image.tag} ${purpose} ${login}`;
    // At the edge, work that a finished request began may never end.
    const now = Date.now();
    for (const [each, { until }] of this.#underWay) if (until <= now) this.#underWay.delete(each);
    const shared = this.#underWay.get(key);
    if (shared) return shared.result;
    if (this.#underWay.size >= MOST_AT_ONCE) {
      return Promise.reject(new RegistryOutage(`${MOST_AT_ONCE} other images are waiting for their registries`));
    }

    const access = { guard: guardFor(image.registry), signal: AbortSignal.timeout(TIMEOUT_MS), login };
    const result = work(new Repository(image, access)).finally(() => {
      if (this.#underWay.get(key)?.result === result) this.#underWay.delete(key);
    });
    this.#underWay.set(key, { result, until: now + TIMEOUT_MS });
    return result;
  }
}

/** For what held of a digest. It lapses, so that deleting a signature takes effect. A refusal is never kept. */
export function createMemory<T extends object | boolean>(sizeOf: (value: T) => number = () => 0): LRUCache<string, T> {
  return new LRUCache<string, T>({
    maxSize: REMEMBERED_BYTES,
    sizeCalculation: (value, key) => BYTES_AN_ENTRY + key.length + sizeOf(value),
    ttl: REMEMBERED_MS,
    ttlResolution: 0,
  });
}

/** A registry chooses its own token and blob hosts, but cannot send Postern to plain HTTP or to its own machine. */
function guardFor(registry: string): UrlGuard {
  return (url) => {
    const { protocol, host } = new URL(url);
    const isAllowed = isLoopback(host) ? isLoopback(registry) && /^https?:$/.test(protocol) : protocol === "https:";
    return isAllowed
      ? undefined
      : `${registry} points to ${protocol}//${host}, and only a registry on loopback may use loopback or plain HTTP`;
  };
}
