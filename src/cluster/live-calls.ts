import { pause } from "./pause.ts";

/** Runs a call to the API server when there is room for it. Calls with the same `key` ask the same question. */
export type LiveCalls = <T>(key: string, call: () => Promise<T>) => Promise<T>;

export interface CallBounds {
  readonly maxInFlight: number;
  readonly maxWaiting: number;
  /** How long a call may wait for its turn, and how long it may then take. */
  readonly timeoutMs: number;
}

const POLL_MS = 10;

/**
 * For a long-lived process: calls wait in order, and those that ask the same share one answer. A caller never joins a
 * call that has been sent, since that answer may be older than the write which the caller is waiting to see.
 */
export function sharedCalls({ maxInFlight, maxWaiting, timeoutMs }: CallBounds): LiveCalls {
  const waiting = new Map<string, { readonly answer: Promise<unknown>; readonly start: () => void }>();
  const inFlight = new Set<string>();

  function startNext(): void {
    for (const [key, { start }] of waiting) {
      if (inFlight.size >= maxInFlight) return;
      if (inFlight.has(key)) continue;
      waiting.delete(key);
      inFlight.add(key);
      start();
    }
  }

  return <T>(key: string, call: () => Promise<T>): Promise<T> => {
    const joined = waiting.get(key);
    if (joined) return joined.answer as Promise<T>;
    if (waiting.size >= maxWaiting) return Promise.reject(overloaded());

    let start = (): void => {};
    const turn = new Promise<void>((resolve, reject) => {
      const timer = setTimeout(() => {
        waiting.delete(key);
        reject(overloaded());
      }, timeoutMs);
      start = () => {
        clearTimeout(timer);
        resolve();
      };
    });
    const answer = turn.then(() =>
      call().finally(() => {
        inFlight.delete(key);
        startNext();
      }),
    );
    waiting.set(key, { answer, start });
    queueMicrotask(startNext);
    return answer;
  };
}

/**
 * For the edge, where one request must not await another's promise, and can be cancelled without running its
 * `finally`. So waiters poll on their own timers, and a place that is never given back expires.
 */
export function separateCalls({ maxInFlight, maxWaiting, timeoutMs }: CallBounds): LiveCalls {
  const waiting = places(maxWaiting, timeoutMs);
  const inFlight = places(maxInFlight, 2 * timeoutMs);

  async function waitForPlace(): Promise<() => void> {
    const leaveQueue = waiting();
    if (!leaveQueue) throw overloaded();
    try {
      for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; ) {
        await pause(POLL_MS);
        const release = inFlight();
        if (release) return release;
      }
      throw overloaded();
    } finally {
      leaveQueue();
    }
  }

  return async (_key, call) => {
    const release = inFlight() ?? (await waitForPlace());
    return call().finally(release);
  };
}

/** Takes one of `count` places, if one is free, and returns the function that gives it back. */
function places(count: number, lifetimeMs: number): () => (() => void) | undefined {
  const taken = new Set<{ readonly expires: number }>();
  return () => {
    for (const oldest of taken) {
      if (oldest.expires > Date.now()) break;
      taken.delete(oldest);
    }
    if (taken.size >= count) return undefined;
    const place = { expires: Date.now() + lifetimeMs };
    taken.add(place);
    return () => void taken.delete(place);
  };
}

function overloaded(): Error {
  return new Error("too many lookups are waiting for the API server: try again shortly");
}
