const ROUNDS = 201;
const ROUND_MS = 10;

/** CPU microseconds for one call. */
export async function cpuOf(task: () => unknown): Promise<number> {
  const rounds: number[] = [];
  while (rounds.length < ROUNDS) rounds.push(await oneRound(task));
  return median(rounds);
}

/** The pair of adjacent rounds whose ratio is the median. A machine's speed drifts, but hardly within one pair. */
export async function cpuOfBoth(first: () => unknown, second: () => unknown): Promise<[number, number]> {
  const pairs: [number, number][] = [];
  while (pairs.length < ROUNDS) pairs.push([await oneRound(first), await oneRound(second)]);
  return median(pairs, ([a, b]) => a / b);
}

function median<T>(items: readonly T[], measure: (item: T) => number = Number): T {
  return items.toSorted((a, b) => measure(a) - measure(b))[items.length >> 1];
}

async function oneRound(task: () => unknown): Promise<number> {
  const before = process.cpuUsage();
  let calls = 0;
  for (const end = performance.now() + ROUND_MS; performance.now() < end; calls++) await task();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / calls;
}

/** Needs `--expose-gc`. */
export function heapMb(): number {
  // The second pass takes what weak references let go of in the first.
  globalThis.gc?.();
  globalThis.gc?.();
  return process.memoryUsage().heapUsed / 1e6;
}

export function microseconds(value: number): string {
  return `${Number(value.toPrecision(3)).toLocaleString("en")} µs`;
}
