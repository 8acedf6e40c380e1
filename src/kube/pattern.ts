import { LRUCache } from "lru-cache";
import { RE2JS, RE2JSException } from "re2js";

let cache: LRUCache<string, RE2JS | string> | undefined;

/** A regular expression as Go reads it, which matches in linear time, or else what is wrong with it. */
export function compilePattern(source: string, onMiss?: () => void): RE2JS | string {
  cache ??= new LRUCache({
    max: 256,
    maxSize: 500_000,
    sizeCalculation: (pattern, key) => key.length + (typeof pattern === "string" ? 1 : pattern.programSize()),
  });
  const known = cache.get(source);
  if (known) return known;
  onMiss?.();
  const pattern = compile(source);
  cache.set(source, pattern);
  return pattern;
}

function compile(source: string): RE2JS | string {
  try {
    return RE2JS.compile(source);
  } catch (error) {
    if (error instanceof RE2JSException) return error.message;
    throw error;
  }
}
