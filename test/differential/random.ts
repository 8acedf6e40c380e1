export type Random = ReturnType<typeof seededRandom>;

/** The same seed gives the same cases, so that a disagreement can be found again. */
export function seededRandom(seed: number) {
  let state = seed >>> 0;

  /** Mulberry32. */
  function next(): number {
    state = (state + 0x6d2b79f5) >>> 0;
    let bits = Math.imul(state ^ (state >>> 15), state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  }

  return {
    /** A source of its own, whose use does not disturb this one. */
    fork: () => seededRandom(next() * 2 ** 32),
    chance: (probability: number) => next() < probability,
    pick: <T>(items: readonly T[]) => items[Math.floor(next() * items.length)],
  };
}
