import type { Notice } from "../kube/resource-error.ts";
import type { AdmissionEvent, Observer } from "../pipeline/events.ts";

export type Level = "info" | "warn" | "error";
export type Log = (level: Level, message: string, fields?: object) => void;

/** One JSON object a line. */
export function jsonLog(write: (line: string) => void): Log {
  return (level, message, fields) =>
    write(JSON.stringify({ time: new Date().toISOString(), level, message, ...fields }));
}

export interface EventLogOptions {
  readonly logAllowed?: boolean;
  readonly describe?: (notice: Notice) => string;
}

/** Logs whom a request concerned and who acted, and never what its object or a denial's message held. */
export function eventLog(log: Log, { logAllowed, describe }: EventLogOptions): Observer {
  return (event) => {
    const { cluster } = event;
    if (event.type === "notice") log("warn", describe?.(event) ?? event.message, { cluster });
    else if (event.type === "decision") {
      if (event.allowed && !logAllowed) return;
      const { route, deniedBy } = event;
      log("info", event.allowed ? "allowed" : "denied", { cluster, route, by: deniedBy?.name, ...about(event) });
    } else if (event.error !== undefined || event.outcome === "warned" || event.outcome === "audited") {
      const { phase, actor, outcome, error } = event;
      log(error === undefined ? "info" : "error", outcome, { cluster, phase, by: actor.name, error, ...about(event) });
    }
  };
}

function about({ request, seconds }: Exclude<AdmissionEvent, { type: "notice" }>): object {
  return {
    uid: request?.uid,
    operation: request?.operation,
    kind: request?.kind.kind,
    subResource: request?.subResource || undefined,
    namespace: request?.namespace || undefined,
    name: request?.name || undefined,
    user: request?.userInfo.username,
    dryRun: request?.dryRun || undefined,
    ms: Math.round(seconds * 1e5) / 100,
  };
}
