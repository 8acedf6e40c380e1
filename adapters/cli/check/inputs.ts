import { closeSync, createReadStream, mkdtempSync, openSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { Input } from "../../../src/judge/manifests/manifest.ts";
import type { Io } from "../command.ts";
import { UsageError } from "../flags.ts";
import { decoded, findFiles, readDescriptor } from "../manifests/files.ts";

const MOST_BYTES_IN_MEMORY = 1024 * 1024;

/** Inputs that can be read more than once: a CRD may come after the objects that need it. */
export class Inputs {
  readonly all: Input[] = [];
  readonly #descriptors: number[] = [];

  /** `-` is standard input, which no path at all also means unless it is a terminal. */
  async open(paths: readonly string[], io: Io): Promise<void> {
    if (paths.length === 0 && io.stdin.isTTY) {
      throw new UsageError('name a file or a folder, or "-" for standard input');
    }
    const files = paths.filter((path) => path !== "-");
    for (const input of findFiles(files, io.cwd)) {
      const path = resolve(io.cwd, input.name);
      this.all.push(!input.isInFolder && isPipe(path) ? await this.#keep(input.name, createReadStream(path)) : input);
    }
    if (paths.length === 0 || paths.includes("-")) this.all.push(await this.#keep("<stdin>", io.stdin));
  }

  close(): void {
    for (const descriptor of this.#descriptors) closeSync(descriptor);
  }

  async #keep(name: string, stream: AsyncIterable<Uint8Array>): Promise<Input> {
    let held: Uint8Array[] = [];
    let size = 0;
    let file: number | undefined;
    for await (const chunk of stream) {
      held.push(chunk);
      size += chunk.length;
      if (size <= MOST_BYTES_IN_MEMORY) continue;
      file ??= this.#openScratchFile();
      for (const bytes of held) writeFileSync(file, bytes);
      held = [];
    }
    const bytes = Buffer.concat(held);
    return { name, isInFolder: false, read: () => decoded(file === undefined ? [bytes] : readDescriptor(file, 0)) };
  }

  /** It loses its name at once, so that no Secret stays on the disk, however the process ends. */
  #openScratchFile(): number {
    const folder = mkdtempSync(join(tmpdir(), "postern-"));
    const descriptor = openSync(join(folder, "input"), "w+", 0o600);
    this.#descriptors.push(descriptor);
    rmSync(folder, { recursive: true });
    return descriptor;
  }
}

function isPipe(path: string): boolean {
  try {
    return statSync(path).isFIFO();
  } catch {
    // Reading it will say what is wrong.
    return false;
  }
}
