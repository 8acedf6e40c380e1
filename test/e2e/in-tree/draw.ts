import { seededRandom } from "../../differential/random.ts";

export type Draw = ReturnType<typeof drawing>;

/** Seeded choices. What is not drawn is `undefined`, which JSON leaves out. */
export function drawing(seed: number) {
  const { chance, pick } = seededRandom(seed);
  return {
    chance,
    one: (...items) => pick(items),
    maybe: (probability: number, ...items) => (chance(probability) ? pick(items) : undefined),
    upTo: (most: number, make: (index: number) => unknown) =>
      Array.from({ length: pick([...Array(most + 1).keys()]) }, (_, index) => make(index)),
  };
}
