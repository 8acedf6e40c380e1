import { LRUCache } from "lru-cache";
import type { UrlGuard } from "../outside/fetch.ts";
import type { ImageReference } from "../outside/image-reference.ts";
import { isLoopback, RegistryOutage, Repository } from "../outside/registry.ts";

const TIMEOUT_MS = 8000;
const MOST_AT_ONCE = 256;
const REMEMBERED_MS = 10 * 60_000;
const REMEMBERED_BYTES = 4 * 2 ** 20;
const BYTES_AN_ENTRY = 200;
// The rest of a hook's time is for acting on the answers that did come.
const SHARE_OF_TIME = 2 / 3;

export interface Errand {
  /** Tells this work from other work on the same image. */
  readonly purpose?: string;
  readonly login: string | undefined;
  /** The rules name this registry outright. Under a wildcard, it is a Pod's author who chose it. */
  readonly isNamed: boolean;
  /** When the hook's time is up, if that would excuse the request. The visit is then given up before. */
  readonly deadline: number | undefined;
}

/** Why an image is refused when `Ignore` does not cover its registry's outage. */
export function unexcused({ message }: RegistryOutage): string {
  return `${message}, and Ignore excuses only a registry that is named without a wildcard`;
}

/** Work at registries. Requests that want the same at the same time share one visit. */
export class Visits<T> {
  readonly #underWay = new Map<string, { readonly result: Promise<T>; readonly until: number }>();

  make(image: ImageReference, errand: Errand, work: (at: Repository) => Promise<T>): Promise<T> {
    const result = this.#share(image, errand, work);
    if (errand.deadline === undefined) return result;
    const patienceMs = (errand.deadline - performance.now()) * SHARE_OF_TIME;
    return new Promise((resolve, reject) => {
      const timer = setTimeout(
        () => reject(new RegistryOutage(`the registry ${image.registry} is too slow`)),
        patienceMs,
      );
      result.then(resolve, reject).finally(() => clearTimeout(timer));
    });
  }

  #share(image: ImageReference, { purpose, login, isNamed }: Errand, work: (at: Repository) => Promise<T>): Promise<T> {
    const key = `${image.registry}/${image.repository} ${image.digest || image.tag} ${purpose} ${login}`;
    // At the edge, work that a finished request began may never end.
    const now = Date.now();
    for (const [each, { until }] of this.#underWay) if (until <= now) this.#underWay.delete(each);
    const shared = this.#underWay.get(key);
    if (shared) return shared.result;
    // Half of the room is kept for named registries, which others could otherwise make seem to be down.
    if (this.#underWay.size >= (isNamed ? MOST_AT_ONCE : MOST_AT_ONCE / 2)) {
      return Promise.reject(new RegistryOutage(`${this.#underWay.size} other images are waiting for their registries`));
    }

    const access = { guard: guardFor(image.registry, isNamed), signal: AbortSignal.timeout(TIMEOUT_MS), login };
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
function guardFor(registry: string, isNamed: boolean): UrlGuard {
  return (url) => {
    if (isLoopback(registry) && !isNamed) return "a registry on loopback must be named without a wildcard";
    const { protocol, host } = new URL(url);
    const isAllowed = isLoopback(host) ? isLoopback(registry) && /^https?:$/.test(protocol) : protocol === "https:";
    return isAllowed
      ? undefined
      : `${registry} points to ${protocol}//${host}, and only a registry on loopback may use loopback or plain HTTP`;
  };
}
