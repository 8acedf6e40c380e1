import type { Log } from "../../../src/config/log.ts";
import type { Family } from "../../../src/http/prometheus.ts";
import type { Awaitable } from "../../../src/kube/awaitable.ts";
import { messageOf } from "../../../src/kube/status.ts";
import { isUnchanged, type ListedFile, type Listing } from "../project/listing.ts";
import { FileWatch } from "./watch.ts";

type Subject = "resources" | "certificate" | "credentials";

export interface Change {
  readonly listing: Listing;
  /** Call it between reading files, all unless given, and using them. It throws if one has changed again. */
  confirm(files?: readonly ListedFile[]): void;
}

interface Tally {
  success: number;
  failure: number;
  failing: boolean;
}

const ON_FAILURE: Record<Subject, string> = {
  resources: "kept the last good resources",
  certificate: "kept the last good certificate",
  credentials: "revoked the credentials that cannot be used",
};

/** Thrown to give up on a reading that mixes two versions of the files. Another follows. */
class Superseded extends Error {}

/** Takes in changed files, and tells the log and the metrics how that went. */
export class Reloads {
  readonly #cwd: string;
  readonly #log: Log;
  readonly #watches: FileWatch[] = [];
  readonly #tallies = new Map<Subject, Tally>();

  constructor(cwd: string, log: Log) {
    this.#cwd = cwd;
    this.#log = log;
  }

  /** Notes the files' state, so call it before reading them. Nothing is polled until the watch is started. */
  watch(paths: readonly string[]): FileWatch {
    const watch = new FileWatch(paths, this.#cwd);
    this.#watches.push(watch);
    return watch;
  }

  follow(subject: Subject, watch: FileWatch, reload: (change: Change) => Awaitable<void>): void {
    const tally = { success: 0, failure: 0, failing: false };
    this.#tallies.set(subject, tally);
    watch.start(async (listing) => {
      const confirm: Change["confirm"] = (files = [...listing.values()].flat()) => {
        if (!files.every(isUnchanged)) throw new Superseded();
      };
      try {
        await reload({ listing, confirm });
        tally.success++;
        tally.failing = false;
        this.#log("info", `reloaded the ${subject}`);
      } catch (error) {
        if (error instanceof Superseded) return;
        tally.failure++;
        tally.failing = true;
        this.#log("error", ON_FAILURE[subject], { error: messageOf(error) });
      }
    });
  }

  families(): Family[] {
    const tallies = [...this.#tallies];
    return [
      {
        name: "postern_reloads_total",
        type: "counter",
        help: "Changes to files that were taken in, or refused.",
        series: tallies.flatMap(([subject, tally]) =>
          (["success", "failure"] as const).map((outcome) => [{ subject, outcome }, tally[outcome]] as const),
        ),
      },
      {
        name: "postern_reload_failing",
        type: "gauge",
        help: "1 while the files on disk are not the ones in use.",
        series: tallies.map(([subject, { failing }]) => [{ subject }, Number(failing)]),
      },
    ];
  }

  close(): void {
    for (const watch of this.#watches) watch.close();
  }
}
