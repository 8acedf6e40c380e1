import { statSync } from "node:fs";
import { resolve } from "node:path";
import { findFiles } from "../manifests/files.ts";

const POLL_MS = 1000;
const SETTLE_MS = 200;

/**
 * Notices changes to files and folders. It polls: a watch follows the old inode when a ConfigMap's symlink is swapped
 * or an editor renames, and differs between runtimes.
 */
export class FileWatch {
  readonly #paths: readonly string[];
  readonly #cwd: string;
  #seen: string;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #closed = false;

  /** Make it before the first reading, so that a change in between is not missed. */
  constructor(paths: readonly string[], cwd: string) {
    this.#paths = [...new Set(paths)];
    this.#cwd = cwd;
    this.#seen = this.#fingerprint();
  }

  /**
   * Calls `onChange`, one call at a time, once the files have stopped changing. `unchanged` tells it whether what it
   * has read since belongs together; if not, it is called again.
   */
  start(onChange: (unchanged: () => boolean) => Promise<void>): void {
    let last = this.#seen;
    const poll = async (): Promise<void> => {
      const now = this.#fingerprint();
      const settled = now === last;
      last = now;
      if (settled && now !== this.#seen) {
        this.#seen = now;
        await onChange(() => this.#fingerprint() === now);
      }
      if (!this.#closed) this.#timer = setTimeout(poll, settled ? POLL_MS : SETTLE_MS);
    };
    if (this.#paths.length > 0) this.#timer = setTimeout(poll, POLL_MS);
  }

  close(): void {
    this.#closed = true;
    clearTimeout(this.#timer);
  }

  #fingerprint(): string {
    return findFiles(this.#paths, this.#cwd)
      .map(({ name }) => `${name} ${versionOf(resolve(this.#cwd, name))}`)
      .join("\n");
  }
}

function versionOf(path: string): string {
  try {
    const stats = statSync(path);
    // A pipe, such as the shell's <(command), can be read only once.
    return stats.isFile() ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : "";
  } catch {
    return "missing";
  }
}
