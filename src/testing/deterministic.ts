const EPOCH = "2025-01-01T00:00:00Z";

/** A clock that stands still and a seeded source of randomness, to spread into the options of an admission. */
export function deterministic(seed = 1): { now: () => Date; random: () => number } {
  let state = seed >>> 0;
  return {
    now: () => new Date(EPOCH),
    random() {
      // A counter, scrambled so that neighbouring seeds share nothing.
      state = (state + 0x9e3779b9) >>> 0;
      let bits = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
      bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
      return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
    },
  };
}
