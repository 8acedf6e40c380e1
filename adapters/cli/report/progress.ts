import type { Output } from "../command.ts";

const TERMINAL_MS = 200;
const LOG_MS = 10_000;

/** On a terminal, a line that rewrites itself; in a log, a line now and then. A short run shows neither. */
export class Progress {
  readonly #output: Output;
  readonly #interval: number;
  #due: number;
  #isShown = false;

  constructor(output: Output) {
    this.#output = output;
    this.#interval = output.isTTY ? TERMINAL_MS : LOG_MS;
    this.#due = performance.now() + Math.max(1000, this.#interval);
  }

  update(count: number): void {
    if (performance.now() < this.#due) return;
    this.#due = performance.now() + this.#interval;
    this.#isShown = this.#output.isTTY === true;
    this.#output.write(this.#isShown ? `\r${count} objects so far` : `postern: ${count} objects so far\n`);
  }

  /** Makes way for other output. */
  clear(): void {
    if (this.#isShown) this.#output.write("\r\x1b[K");
    this.#isShown = false;
  }
}
