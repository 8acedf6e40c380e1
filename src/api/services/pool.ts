/** A range of numbers, such as node ports, and which of them are taken. */
export class Pool {
  readonly first: number;
  readonly last: number;
  readonly #firstDynamic: number;
  readonly #taken = new Set<number>();

  /** The lowest `reserved` are picked last, so that a manifest can name one without meeting a random choice. */
  constructor(first: number, last: number, reserved: number) {
    this.first = first;
    this.last = last;
    this.#firstDynamic = first + reserved;
  }

  isFree(value: number): boolean {
    return value >= this.first && value <= this.last && !this.#taken.has(value);
  }

  /** A free number that is not among `others`. It is not taken by being picked. */
  pick(random: () => number, others: ReadonlySet<number> = new Set()): number | undefined {
    const isOpen = (value: number): boolean => this.isFree(value) && !others.has(value);
    const size = this.last - this.#firstDynamic + 1;
    const start = Math.floor(random() * size);
    for (let step = 0; step < size; step++) {
      const value = this.#firstDynamic + ((start + step) % size);
      if (isOpen(value)) return value;
    }
    for (let value = this.first; value < this.#firstDynamic; value++) if (isOpen(value)) return value;
    return undefined;
  }

  replace(released: readonly number[], taken: readonly number[]): void {
    for (const value of released) this.#taken.delete(value);
    for (const value of taken) this.#taken.add(value);
  }
}
