import { type Awaitable, isPromise } from "../../src/kube/awaitable.ts";
import { failure } from "../../src/kube/status.ts";
import type { App, Peer } from "./server.ts";

/** The API server waits 30 s at most. */
const DEFAULT_REQUEST_SECONDS = 32;

interface Call {
  readonly startedAt: number;
  readonly answer: (response: Response) => void;
  readonly upload: Upload | undefined;
}

/** A request's body, where answering early would leave the app waiting for the rest of it. */
export interface Upload {
  destroy(): unknown;
}

/**
 * The calls of one listener: limits their time and, once it is retiring, asks each caller to hang up. Only Node has
 * settings for these, so one clock that ticks each second does it for every runtime, with no timer for each call.
 */
export class Calls {
  readonly #app: App;
  readonly #limit: number;
  readonly #pending = new Set<Call>();
  readonly #clock = setInterval(() => this.#tick(), 1000);
  #now = 0;
  #lastStartedAt = 0;
  #retiring = false;

  constructor(app: App, requestSeconds: number = DEFAULT_REQUEST_SECONDS) {
    this.#app = app;
    this.#limit = requestSeconds;
  }

  /** Whole seconds since the last call began, or since `retire`. */
  get quietSeconds(): number {
    return this.#now - this.#lastStartedAt - 1;
  }

  handle(request: Request, peer: Peer, upload?: Upload): Awaitable<Response> {
    this.#lastStartedAt = this.#now;
    const response = this.#app.fetch(request, peer);
    if (!isPromise(response)) return this.#finish(response);

    return new Promise((answer, reject) => {
      const call = { startedAt: this.#now, answer, upload };
      this.#pending.add(call);
      response.then(
        (ready) => this.#pending.delete(call) && answer(this.#finish(ready)),
        (error) => this.#pending.delete(call) && reject(error),
      );
    });
  }

  retire(): void {
    this.#retiring = true;
    this.#lastStartedAt = this.#now;
  }

  /** Waits for `stopped`, but not for a connection that stays open with no call in progress. */
  async drain(stopped: Promise<unknown>): Promise<void> {
    let done = false;
    const finish = (): boolean => (done = true);
    stopped.then(finish, finish);
    for (let idleTurns = 0; !done && idleTurns < 100; idleTurns = this.#pending.size > 0 ? 0 : idleTurns + 1) {
      await sleep(0.02);
    }
    clearInterval(this.#clock);
  }

  #finish(response: Response): Response {
    if (!this.#retiring) return response;
    // The headers of a Response that came from fetch() cannot be changed.
    const closing = new Response(response.body, response);
    closing.headers.set("connection", "close");
    return closing;
  }

  #tick(): void {
    this.#now++;
    for (const call of this.#pending) {
      // A Set keeps the order of arrival, so the rest are younger still.
      if (this.#now - call.startedAt <= this.#limit) break;
      this.#pending.delete(call);
      const status = failure(408, `the request was not sent and answered within ${this.#limit} s`);
      call.answer(Response.json(status, { status: 408, headers: { connection: "close" } }));
      // Later, so that the answer goes out first.
      setTimeout(() => call.upload?.destroy(), 100);
    }
  }
}

export function sleep(seconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, seconds * 1000));
}
