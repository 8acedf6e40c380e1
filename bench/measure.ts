const ROUNDS = 80;
const ROUND_MS = 40;

/** CPU microseconds for one call of each task. Rounds are interleaved and the best stands, as noise only ever adds. */
export async function cpuOfEach(...tasks: (() => unknown)[]): Promise<number[]> {
  const best = tasks.map(() => Number.POSITIVE_INFINITY);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, task] of tasks.entries()) {
      const before = process.cpuUsage();
      let calls = 0;
      for (const end = performance.now() + ROUND_MS; performance.now() < end; calls++) await task();
      const { user, system } = process.cpuUsage(before);
      best[index] = Math.min(best[index], (user + system) / calls);
    }
  }
  return best;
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
