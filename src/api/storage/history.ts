import type { KubeObject } from "../../kube/objects.ts";
import { textOf } from "./sealed.ts";

/** One write. Both objects are frozen, and in the version of their kind that is stored. */
export interface Change {
  readonly version: number;
  /** Such as `pods` or `deployments.apps`. */
  readonly resource: string;
  /** Absent if the write deleted it. */
  readonly object: KubeObject | undefined;
  /** Absent if the write created it. */
  readonly previous: KubeObject | undefined;
}

const MOST_CHANGES = 10_000;
const MOST_BYTES = 32 * 1024 * 1024;

/** The latest changes, from which watches resume and later pages are read. Their versions are consecutive. */
export class History {
  readonly #changes = new Map<number, Change>();
  /** By resource, the version of the last change that was dropped. A busy resource does not expire a quiet one. */
  readonly #forgotten = new Map<string, number>();
  #oldest = 0;
  #bytes = 0;

  add(change: Change): void {
    if (this.#changes.size === 0) this.#oldest = change.version;
    this.#changes.set(change.version, change);
    this.#bytes += bytesOf(change);
    while (this.#changes.size > MOST_CHANGES || this.#bytes > MOST_BYTES) this.#dropOldest();
  }

  /** Whether every change to `resource` after `version` is still known. */
  reaches(resource: string, version: number): boolean {
    return version >= (this.#forgotten.get(resource) ?? 0);
  }

  /** The first changes to `resource` after `version`, oldest first. */
  since(resource: string, version: number, most = MOST_CHANGES): Change[] {
    const found: Change[] = [];
    for (let next = Math.max(version + 1, this.#oldest); found.length < most; next++) {
      const change = this.#changes.get(next);
      if (!change) break;
      if (change.resource === resource) found.push(change);
    }
    return found;
  }

  #dropOldest(): void {
    const change = this.#changes.get(this.#oldest) as Change;
    this.#changes.delete(this.#oldest++);
    this.#bytes -= bytesOf(change);
    this.#forgotten.set(change.resource, change.version);
  }
}

/** What only the history keeps alive: the newer object is in storage, or is a later change's `previous`. */
function bytesOf({ previous }: Change): number {
  return previous ? textOf(previous).length : 0;
}
