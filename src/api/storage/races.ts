import { refusal } from "../errors.ts";

/** As long as the API server gives a write. */
export const LONGEST_WRITE_MS = 34_000;

/** Gives nothing if another write to the object came first. */
type Attempt<T> = () => Promise<T | undefined>;

/**
 * Writes hold no lock while hooks run: each reads, computes, and stores only if the object is still what it read.
 * Those that lose try again one at a time, or a thousand patches at once would take half a million attempts.
 */
export class Races {
  readonly #queues = new Map<string, Promise<unknown>>();

  async run<T>(key: string, attempt: Attempt<T>): Promise<T> {
    const first = await attempt();
    if (first) return first;

    const won = (this.#queues.get(key) ?? Promise.resolve()).then(() => persist(attempt));
    const done = won.catch(() => undefined);
    this.#queues.set(key, done);
    await done;
    if (this.#queues.get(key) === done) this.#queues.delete(key);
    return won;
  }
}

async function persist<T>(attempt: Attempt<T>): Promise<T> {
  for (const deadline = performance.now() + LONGEST_WRITE_MS; performance.now() < deadline; ) {
    const result = await attempt();
    if (result) return result;
  }
  throw refusal(504, "the object kept changing while the request was being admitted");
}
