import { type Listing, listFiles } from "../project/listing.ts";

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
    this.#seen = fingerprintOf(this.#list());
  }

  /** Calls `onChange`, one call at a time, once the files have stopped changing. */
  start(onChange: (listing: Listing) => Promise<void>): void {
    let last = this.#seen;
    const poll = async (): Promise<void> => {
      const listing = this.#list();
      const now = fingerprintOf(listing);
      const settled = now === last;
      last = now;
      if (settled && now !== this.#seen) {
        this.#seen = now;
        await onChange(listing);
      }
      if (!this.#closed) this.#timer = setTimeout(poll, settled ? POLL_MS : SETTLE_MS);
    };
    if (this.#paths.length > 0) this.#timer = setTimeout(poll, POLL_MS);
  }

  close(): void {
    this.#closed = true;
    clearTimeout(this.#timer);
  }

  #list(): Listing {
    return new Map(this.#paths.map((path) => [path, listFiles(path, this.#cwd)]));
  }
}

function fingerprintOf(listing: Listing): string {
  return [...listing.values()].flatMap((files) => files.map(({ path, version }) => `${path} ${version}`)).join("\n");
}
