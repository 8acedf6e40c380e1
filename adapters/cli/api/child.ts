import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import type { Io } from "../command.ts";

/** These would send helm, kubectl or a client library to another cluster, whatever the kubeconfig says. */
const REDIRECTING = /^(HELM_KUBE|KUBERNETES_(MASTER|SERVICE_HOST|SERVICE_PORT)$)/;
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Runs a command on the same terminal, and resolves to its exit code as a shell would give it. */
export async function runChild(
  [program = "", ...args]: string[],
  added: Record<string, string>,
  io: Io,
): Promise<number> {
  const inherited = Object.entries(io.env).filter(([name]) => !REDIRECTING.test(name));
  const env = { ...Object.fromEntries(inherited), ...added };
  const child = spawn(program, args, { cwd: io.cwd, env, stdio: "inherit" });
  // The cluster stays up until the command has tidied up and gone.
  const handlers = SIGNALS.map((signal) => [signal, () => child.kill(signal)] as const);
  for (const [signal, handler] of handlers) process.on(signal, handler);
  try {
    const [code, signal] = (await once(child, "exit")) as [number | null, NodeJS.Signals];
    return code ?? 128 + constants.signals[signal];
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    throw new Error(`cannot run ${program}: ${code === "ENOENT" ? "no such command" : message}`, { cause });
  } finally {
    for (const [signal, handler] of handlers) process.off(signal, handler);
  }
}
