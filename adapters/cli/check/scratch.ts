import { closeSync, mkdtempSync, openSync, readSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Shelf } from "../../../src/judge/shelf.ts";

const PAGE_BYTES = 1024 * 1024;

/** A new folder that only this user can read. The caller removes it. */
export function temporaryFolder(): string {
  return realpathSync(mkdtempSync(join(tmpdir(), "postern-")));
}

/** Text that is needed again later. The last page of it is in memory, and any more is in a file. */
export class Scratch {
  #size = 0;
  #page = Buffer.allocUnsafe(PAGE_BYTES);
  #written = 0;
  #file: number | undefined;

  readonly shelf: Shelf = (text) => {
    const start = this.#size;
    const used = this.#size - this.#written;
    // No character takes more than three bytes.
    if (used + 3 * text.length <= this.#page.length) this.#size += this.#page.write(text, used);
    else this.#append(Buffer.from(text));
    return this.#textBetween(start, this.#size);
  };

  #append(bytes: Buffer): void {
    for (let at = 0; at < bytes.length; ) {
      if (this.#size - this.#written === this.#page.length) this.#makeRoom();
      const copied = bytes.copy(this.#page, this.#size - this.#written, at);
      this.#size += copied;
      at += copied;
    }
  }

  close(): void {
    if (this.#file !== undefined) closeSync(this.#file);
  }

  #makeRoom(): void {
    try {
      this.#file ??= openNameless();
    } catch {
      // A container may have nowhere to write.
      this.#page = Buffer.concat([this.#page], 2 * this.#page.length);
      return;
    }
    writeFileSync(this.#file, this.#page);
    this.#written = this.#size;
  }

  /** A method of its own, so that the closure cannot hold on to the text. */
  #textBetween(start: number, end: number): () => string {
    return () => this.#fill(Buffer.allocUnsafe(end - start), start).toString();
  }

  #fill(target: Buffer, start: number): Buffer {
    const inFile = Math.max(0, Math.min(target.length, this.#written - start));
    if (inFile > 0) readSync(this.#file as number, target, 0, inFile, start);
    if (inFile < target.length) this.#page.copy(target, inFile, start + inFile - this.#written);
    return target;
  }
}

/** It loses its name at once, so that no Secret stays on the disk, however the process ends. */
function openNameless(): number {
  const folder = temporaryFolder();
  const descriptor = openSync(join(folder, "scratch"), "w+", 0o600);
  rmSync(folder, { recursive: true });
  return descriptor;
}
