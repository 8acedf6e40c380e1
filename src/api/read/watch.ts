import type { KubeObject } from "../../kube/objects.ts";
import type { Call } from "../cluster.ts";
import { expired, statusOf } from "../errors.ts";
import { namespaceOf } from "../registry/stored.ts";
import { DEFINITIONS, storageKeyOf } from "../registry/traits.ts";
import type { Change } from "../storage/history.ts";
import { bookmark, eventsOf, type WatchEvent } from "./events.ts";
import { type ListOptions, listOptionsOf } from "./options.ts";

const BATCH = 100;
const BOOKMARK_SECONDS = 60;
/** The server sends a last bookmark this long before a watch times out, so a shorter watch gets none. */
const LAST_BOOKMARK_SECONDS = 2;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/**
 * One watch. It holds no queue, only its place in the history, so a client that does not read costs nothing. Once the
 * history has passed that place, the watch ends with a 410.
 */
export class Watch {
  readonly #call: Call;
  readonly #options: ListOptions;
  readonly #resource: string;
  readonly #cleanUps: (() => void)[] = [];
  /** The objects that are sent first, and how many of them have been. */
  #initial: readonly KubeObject[] | undefined;
  #sent = 0;
  /** Every change up to this version has been sent. */
  #version: number;
  /** The version at which the watch ended. */
  #last: number | undefined;
  #owesBookmark = false;
  #hasExpired = false;
  #hasFailed = false;
  #wake = (): void => {};

  constructor(call: Call) {
    const { cluster, kind } = call;
    this.#call = call;
    this.#options = listOptionsOf(call);
    this.#resource = storageKeyOf(kind);

    const { version, sendsInitialEvents = version === 0 } = this.#options;
    if (sendsInitialEvents) this.#initial = cluster.storage.list(this.#resource, namespaceOf(call));
    this.#version = sendsInitialEvents || version === 0 ? cluster.storage.version : version;
    this.#startTimers();
    this.#cleanUps.push(cluster.storage.subscribe((change) => this.#notice(change)));
    this.#cleanUps.push(cluster.onClose(() => this.end()));
    cluster.watches.add(this);
    this.#cleanUps.push(() => cluster.watches.delete(this));
  }

  /** Waits for some events. It gives none once the watch is over. */
  async next(): Promise<WatchEvent[]> {
    try {
      while (!this.#hasFailed) {
        const events = this.#initial ? await this.#nextInitial(this.#initial) : await this.#nextChanges();
        if (!events) break;
        if (events.length > 0) return events;
      }
      return [];
    } catch (error) {
      this.#hasFailed = true;
      this.end();
      return [{ type: "ERROR", object: statusOf(error) }];
    }
  }

  /** Lets go of the storage and the timers. What has happened by now can still be read, unless it has `expired`. */
  end({ expired = false } = {}): void {
    this.#hasExpired ||= expired;
    this.#last ??= this.#call.cluster.storage.version;
    for (const cleanUp of this.#cleanUps.splice(0)) cleanUp();
    this.#wake();
  }

  async #nextInitial(objects: readonly KubeObject[]): Promise<WatchEvent[]> {
    const batch = objects.slice(this.#sent, (this.#sent += BATCH));
    const additions = batch.map((object) => ({ version: this.#version, object, previous: undefined }));
    const events = await eventsOf(this.#call, this.#options, additions);
    if (this.#sent < objects.length) return events;
    this.#initial = undefined;
    if (!this.#options.sendsInitialEvents || !this.#options.allowsBookmarks) return events;
    return [...events, bookmark(this.#call, this.#version, { "k8s.io/initial-events-end": "true" })];
  }

  /** Gives nothing at the end, and an empty list if it is worth asking again. */
  async #nextChanges(): Promise<WatchEvent[] | undefined> {
    const { storage } = this.#call.cluster;
    if (this.#hasExpired || this.#isBehind()) throw expired(this.#version);
    const last = this.#last ?? storage.version;
    const changes = storage.history
      .since(this.#resource, this.#version, BATCH)
      .filter(({ version }) => version <= last);
    this.#version = changes.at(-1)?.version ?? Math.max(this.#version, last);
    if (changes.length > 0) return eventsOf(this.#call, this.#options, changes);

    if (this.#owesBookmark) {
      this.#owesBookmark = false;
      return [bookmark(this.#call, this.#version)];
    }
    if (this.#last !== undefined) return undefined;
    await new Promise<void>((resolve) => (this.#wake = resolve));
    return [];
  }

  #isBehind(): boolean {
    return !this.#call.cluster.storage.history.reaches(this.#resource, this.#version);
  }

  #notice({ resource, object, previous }: Change): void {
    // The client comes back, and then gets what the new CRD says.
    const isRedefined =
      resource === DEFINITIONS &&
      previous?.metadata.name === this.#resource &&
      object?.metadata.generation !== previous.metadata.generation;
    if (isRedefined || this.#isBehind()) this.end();
    else if (resource === this.#resource) this.#wake();
  }

  #startTimers(): void {
    const { timeoutSeconds, allowsBookmarks } = this.#options;
    if (allowsBookmarks) {
      const timer = setInterval(() => {
        this.#owesBookmark = true;
        this.#wake();
      }, BOOKMARK_SECONDS * 1000);
      this.#cleanUps.push(() => clearInterval(timer));
    }
    if (timeoutSeconds <= 0) return;
    const timeOut = (): void => {
      this.#owesBookmark = allowsBookmarks && timeoutSeconds > LAST_BOOKMARK_SECONDS;
      this.end();
    };
    const timer = setTimeout(timeOut, Math.min(timeoutSeconds * 1000, LONGEST_TIMER_MS));
    this.#cleanUps.push(() => clearTimeout(timer));
  }
}
