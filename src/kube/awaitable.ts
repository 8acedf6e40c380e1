/** A value, or a promise of one. Postern stays synchronous until a promise appears. */
export type Awaitable<T> = T | Promise<T>;

type Next<T, Result, State> = (value: T, state: State) => Awaitable<Result>;

export function isPromise<T>(value: Awaitable<T>): value is Promise<T> {
  return typeof (value as Promise<T> | undefined)?.then === "function";
}

/** `await` that does not yield when the value is already there. Passing `state` along spares a hot path a closure. */
export function after<T, Result>(value: Awaitable<T>, next: (value: T) => Awaitable<Result>): Awaitable<Result>;
export function after<T, Result, State>(
  value: Awaitable<T>,
  next: Next<T, Result, State>,
  state: State,
): Awaitable<Result>;
export function after<T, Result, State>(
  value: Awaitable<T>,
  next: Next<T, Result, State>,
  state?: State,
): Awaitable<Result> {
  return isPromise(value) ? later(value, next, state as State) : next(value, state as State);
}

function later<T, Result, State>(value: Promise<T>, next: Next<T, Result, State>, state: State): Promise<Result> {
  return value.then((settled) => next(settled, state));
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
