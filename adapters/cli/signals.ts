import type { Io } from "./command.ts";

/** After the first signal the handlers are gone, so that a second ends the process at once. */
export function stopSignal({ signal }: Io): Promise<"SIGTERM" | "SIGINT"> {
  return new Promise((resolve) => {
    if (signal?.aborted) return resolve("SIGINT");
    if (signal) return signal.addEventListener("abort", () => resolve("SIGINT"));
    const stop = (name: "SIGTERM" | "SIGINT"): void => {
      process.off("SIGTERM", stop).off("SIGINT", stop);
      resolve(name);
    };
    process.on("SIGTERM", stop).on("SIGINT", stop);
  });
}
