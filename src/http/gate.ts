import type { Context } from "hono";
import type { Admission } from "../admission.ts";
import { type Awaitable, isPromise } from "../kube/awaitable.ts";
import { type Callers, isCaller } from "./callers.ts";
import { exchange, type Route, timeAllowedMs } from "./exchange.ts";
import { OVERLOADED, parseBody, readBody } from "./load/body.ts";
import type { Load, Room } from "./load/room.ts";
import { isLocalCall } from "./local.ts";
import type { Metrics } from "./metrics.ts";
import { Refusal } from "./responses.ts";

/** What a server adapter tells the app about the connection, as the second argument of `fetch`. */
export interface ConnectionInfo {
  /** The common name of the client's certificate, once the server has verified it. */
  readonly clientName?: string;
  /** Timers go on after the call that set them, as they do not on a Worker, so calls can share one. */
  readonly hasLastingTimers?: boolean;
}

export type CallContext = Context<{ Bindings: ConnectionInfo }>;

/** One cluster that the app answers for. */
export interface Tenant {
  /** Empty when there is only one. */
  readonly name: string;
  /** Absent when anyone may call. */
  readonly callers: Callers | undefined;
  readonly offersAdmit: boolean | "locally";
  /** Absent when there is only one, which may take all. */
  readonly load: Load | undefined;
  admission(timeoutMs: number): Awaitable<Admission | Refusal>;
}

/** Hooks end at the deadline, and this is time enough to answer after it. */
const GRACE_MS = 1000;

const UNAUTHORIZED = new Refusal(401, "the credentials are missing or wrong, or there is no such cluster");
const NO_ADMIT = new Refusal(404, "/admit is turned off, as it can reveal what a cluster holds");

const NO_SECRET = "\0".repeat(32);
// Comparing against these makes an unknown cluster take as long as a wrong token.
const NOBODY: Callers = { tokens: [NO_SECRET], secretPaths: [NO_SECRET] };

/** Lets a call in, cheapest refusal first: who is calling, whether there is room, and only then the body. */
export class Gate {
  readonly #room: Room;
  readonly #metrics: Metrics;

  constructor(room: Room, metrics: Metrics) {
    this.#room = room;
    this.#metrics = metrics;
  }

  async handle(c: CallContext, route: Route, tenant: Tenant | undefined): Promise<Response> {
    const callers = tenant ? tenant.callers : NOBODY;
    if ((callers && !isCaller(callers, credentialsOf(c))) || !tenant) return this.refuse(UNAUTHORIZED);
    if (route === "admit" && !mayAdmit(c, tenant)) return this.refuse(NO_ADMIT);
    const room = this.#room;
    const deadline = performance.now() + timeAllowedMs(c.req.query("timeout"));
    const ticket = room.enter(tenant.load, deadline + GRACE_MS);
    if (!ticket) return this.refuse(OVERLOADED);

    try {
      const length = c.req.header("content-length");
      const declared = length ? Number(length) : undefined;
      const text = await readBody(c.req.raw, declared, room, ticket, c.env?.hasLastingTimers === true);
      if (text instanceof Refusal) return this.refuse(text);
      if (!room.startJudging(ticket)) return this.refuse(OVERLOADED);
      const body = parseBody(text, room, ticket);
      if (body instanceof Refusal) return this.refuse(body);

      const loading = tenant.admission(deadline - performance.now());
      const admission = isPromise(loading) ? await loading : loading;
      if (admission instanceof Refusal) return this.refuse(admission);

      const observe = this.#metrics.observer(tenant.name);
      const answer = await exchange(route, admission, body, text, { timeoutMs: deadline - performance.now(), observe });
      return answer instanceof Refusal ? this.refuse(answer) : answer;
    } finally {
      room.leave(ticket);
    }
  }

  refuse(refusal: Refusal): Response {
    this.#metrics.countRefusal(refusal.code);
    return refusal.toResponse();
  }
}

function mayAdmit(c: CallContext, { offersAdmit }: Tenant): boolean {
  return offersAdmit === "locally" ? isLocalCall(c.req.raw) : offersAdmit;
}

function credentialsOf(c: CallContext): Parameters<typeof isCaller>[1] {
  return {
    authorization: c.req.header("authorization"),
    clientName: c.env?.clientName,
    secretPath: c.req.param("secret"),
  };
}
