import { LRUCache } from "lru-cache";

let parts: LRUCache<string, object> | undefined;

/**
 * One copy of a part that many expressions have, such as `object.spec.containers`. With a copy each, a few hundred
 * policies outgrow the processor's cache, and every one of them takes three times as long.
 */
export function shared<T extends object>(key: string, part: T): T {
  parts ??= new LRUCache({ max: 2000, maxSize: 200_000, sizeCalculation: (_, text) => text.length + 1 });
  const known = parts.get(key) as T | undefined;
  if (!known) parts.set(key, part);
  return known ?? part;
}
