import type { ConnectionInfo } from "../../src/http/gate.ts";
import type { Awaitable } from "../../src/kube/awaitable.ts";

export interface App {
  fetch(request: Request, connection: ConnectionInfo): Awaitable<Response>;
}

/** PEM text, not file names. */
export interface Tls {
  readonly cert: string;
  readonly key: string;
  /** Ask clients for a certificate, and tell the app the name on any that this CA signed. */
  readonly clientCa?: string;
}

export interface ServeOptions {
  /** `0.0.0.0` unless given. */
  readonly host?: string;
  /** 0 takes any free port. */
  readonly port: number;
  /** Absent means plain HTTP. */
  readonly tls?: Tls;
}

export interface Server {
  readonly port: number;
  /** New connections get this certificate. Rejects, and keeps the present one, if it is unusable. */
  setTls(tls: Tls): Promise<void>;
  /** Keeps serving for `delaySeconds` while it asks callers to hang up, then stops listening and finishes its calls. */
  close(options?: { readonly delaySeconds?: number }): Promise<void>;
}

export const ANY_HOST = "0.0.0.0";
export const ANONYMOUS: ConnectionInfo = Object.freeze({ hasLastingTimers: true });

/** The API server reuses a connection for 90 s, and does not retry a call that meets a closing one. */
export const IDLE_SECONDS = 120;
