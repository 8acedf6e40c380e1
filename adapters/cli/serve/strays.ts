import type { Log } from "../../../src/config/log.ts";

const LINES_A_SECOND = 10;

/**
 * Keeps the process alive through what a plugin throws outside its hook: in a timer, a listener or a promise that
 * nothing awaits. The log has the place and never the value, which may quote a Secret. Returns the way to undo this.
 */
export function catchStrays(log: Log): () => void {
  let second = 0;
  let lines = 0;
  const onStray = (error: unknown): void => {
    const now = Math.floor(Date.now() / 1000);
    lines = now === second ? lines + 1 : 1;
    second = now;
    if (lines <= LINES_A_SECOND) log("error", "an error that nothing caught", { at: originOf(error) });
  };
  process.on("uncaughtException", onStray).on("unhandledRejection", onStray);
  return () => void process.off("uncaughtException", onStray).off("unhandledRejection", onStray);
}

/** The first frame in a file. The message is cut out first, as its own lines may look like frames. */
export function originOf(error: unknown): string | undefined {
  if (!(error instanceof Error) || typeof error.stack !== "string") return undefined;
  const start = error.stack.indexOf(error.message);
  if (start === -1) return undefined;
  return /\n\s+at (.*:\d+:\d+\)?)$/m.exec(error.stack.slice(start + error.message.length))?.[1];
}
