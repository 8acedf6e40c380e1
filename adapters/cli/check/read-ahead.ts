// Reading and parsing are a third of a large run, and need nothing from the rest, so another core does them.
import { once } from "node:events";
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from "node:worker_threads";
import type { ParsedDocument } from "../../../src/judge/manifests/manifest.ts";
import { keepHeapSmall } from "../engine-settings.ts";

/** What the thread is started with. */
export interface Assignment {
  readonly paths: readonly string[];
  /** Holds the index of the file that is being judged. */
  readonly position: Int32Array;
  readonly port: MessagePort;
}

/** Consecutive files. One that is large, or cannot be read, is left to whoever judges it. */
export interface Batch {
  readonly first: number;
  readonly files: readonly (readonly ParsedDocument[] | undefined)[];
}

/** Files that a thread parses ahead of their turn. No file waits for it, so if it lags or fails, a run is only slower. */
export class ReadAhead {
  readonly started: Promise<void>;
  readonly #position = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  readonly #port: MessagePort;
  readonly #thread: Worker;
  #batch: Batch = { first: 0, files: [] };

  constructor(paths: readonly string[]) {
    const { port1, port2 } = new MessageChannel();
    const workerData: Assignment = { paths, position: this.#position, port: port2 };
    this.#port = port1;
    this.#thread = new Worker(new URL("../reader-thread.js", import.meta.url), {
      workerData,
      transferList: [port2],
      // It runs no code of the user's, and so needs no loader of theirs.
      execArgv: [],
      env: {},
      resourceLimits: { maxYoungGenerationSizeMb: 3, maxOldGenerationSizeMb: 64 },
    });
    this.#thread.on("error", () => {});
    // A thread's start undoes the limits on the heap.
    this.started = once(this.#thread, "online").then(keepHeapSmall, () => {});
  }

  /** The documents of a file, if they are ready. Files are taken in order. */
  take(index: number): readonly ParsedDocument[] | undefined {
    Atomics.store(this.#position, 0, index);
    while (index >= this.#batch.first + this.#batch.files.length) {
      Atomics.notify(this.#position, 0);
      const next = receiveMessageOnPort(this.#port);
      if (!next) return undefined;
      this.#batch = next.message;
    }
    return this.#batch.files[index - this.#batch.first];
  }

  close(): void {
    this.#port.close();
    this.#thread.terminate();
  }
}
