/** A value, or a promise of one. Postern stays synchronous until a promise appears. */
export type Awaitable<T> = T | Promise<T>;

export function isPromise<T>(value: Awaitable<T>): value is Promise<T> {
  return typeof (value as Promise<T> | undefined)?.then === "function";
}

/** `await` that does not yield when the value is already there. */
export function after<T, Result>(value: Awaitable<T>, next: (value: T) => Awaitable<Result>): Awaitable<Result> {
  return isPromise(value) ? value.then(next) : next(value);
}

/** Visits the items one after another, waiting only for the visits that return a promise. */
export function inTurn<T>(items: readonly T[], visit: (item: T) => Awaitable<unknown>, start = 0): Awaitable<void> {
  for (let index = start; index < items.length; index++) {
    const pending = visit(items[index] as T);
    if (isPromise(pending)) return pending.then(() => inTurn(items, visit, index + 1));
  }
}

/** Runs `load` on first use, and from then on gives its value without a promise. A failure is tried again. */
// The annotation lets a bundler drop what an unused `load` imports.
/* @__NO_SIDE_EFFECTS__ */
export function lazy<T extends object>(load: () => Promise<T>): () => Awaitable<T> {
  let loaded: T | undefined;
  return () => loaded ?? load().then((value) => (loaded = value));
}
