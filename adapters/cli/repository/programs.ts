import { availableParallelism } from "node:os";
import type { Io } from "../command.ts";

/** A program ran, and refused. The message is what it said. */
export class Refusal extends Error {}

export class MissingProgram extends Error {}

const MOST_OUTPUT_BYTES = 256 * 1024 * 1024;
const TIMEOUT_MS = 300_000;

let running = 0;
const waiting: (() => void)[] = [];

/** Resolves to what a program on PATH prints. No more run at once than there are cores. */
export async function runProgram(name: string, args: readonly string[], cwd: string, env: Io["env"]): Promise<string> {
  // A check of plain files runs no program, and this module would slow its start.
  const { execFile } = await import("node:child_process");
  if (running < availableParallelism()) running++;
  else await new Promise<void>((resolve) => waiting.push(resolve));
  try {
    return await new Promise((resolve, reject) => {
      const options = { cwd, env, maxBuffer: MOST_OUTPUT_BYTES, timeout: TIMEOUT_MS };
      execFile(name, args, options, (error, stdout, stderr) => {
        if (!error) resolve(stdout);
        else if (error.code === "ENOENT") reject(new MissingProgram(`${name} is not on PATH`));
        else if (typeof error.code === "number")
          reject(new Refusal(stderr.trim() || `${name} exited with ${error.code}`));
        else reject(new Error(`${name} did not finish: ${error.signal ?? error.code}`));
      }).stdin?.end();
    });
  } finally {
    const next = waiting.shift();
    if (next) next();
    else running--;
  }
}
