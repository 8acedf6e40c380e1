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

const MOST_VIOLATIONS = 10;
const LONGEST_VIOLATION = 500;
const LONGEST_ERROR = 2000;

/** Logs whom a request concerned and who acted. It gives a rule's words only where no client hears of them. */
export function eventLog(log: Log, { logAllowed, describe }: EventLogOptions): Observer {
  return (event) => {
    const { cluster } = event;
    if (event.type === "notice") log("warn", describe?.(event) ?? event.message, { cluster });
    else if (event.type === "decision") {
      if (event.allowed && !logAllowed) return;
      const { route, deniedBy } = event;
      log("info", event.allowed ? "allowed" : "denied", { cluster, route, by: deniedBy?.name, ...about(event) });
    } else if (event.error !== undefined || event.violations.length > 0) {
      const { phase, actor, outcome, error } = event;
      const violations =
        event.violations.length > 0
          ? event.violations.slice(0, MOST_VIOLATIONS).map((text) => shortened(text, LONGEST_VIOLATION))
          : undefined;
      const fields = {
        cluster,
        phase,
        by: actor.name,
        error: error && shortened(error, LONGEST_ERROR),
        violations,
        ...about(event),
      };
      log(error === undefined ? "info" : "error", outcome === "passed" ? "audited" : outcome, fields);
    }
  };
}

function shortened(text: string, longest: number): string {
  return text.length > longest ? `${text.slice(0, longest)}…` : text;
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
