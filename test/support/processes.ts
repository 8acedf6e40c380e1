import { type SpawnOptions, spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

const KEPT_OUTPUT = 1 << 20;

/** Loopback ports that are free now, all different. */
export async function freePorts(count: number): Promise<number[]> {
  const servers = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

/** Polls until `probe` gives something truthy, and returns that. A throw counts as "not yet". */
export async function until<T>(what: string, probe: () => T | Promise<T>, timeoutMs = 60_000): Promise<NonNullable<T>> {
  const deadline = Date.now() + timeoutMs;
  let cause: unknown;
  for (let pause = 5; Date.now() < deadline; pause = Math.min(pause * 2, 100)) {
    try {
      const value = await probe();
      if (value) return value;
    } catch (error) {
      cause = error;
    }
    await sleep(pause);
  }
  throw new Error(`gave up waiting for ${what}`, { cause });
}

export type Background = ReturnType<typeof startProcess>;

/** Starts a program that keeps running. It does not outlive this process. */
export function startProcess(command: string, args: string[], options: SpawnOptions = {}) {
  const child = spawn(command, args, { ...options, stdio: ["ignore", "pipe", "pipe"] });
  const kill = () => child.kill("SIGKILL");
  process.once("exit", kill);
  const exited = once(child, "close").finally(() => process.off("exit", kill));
  let output = "";
  for (const stream of [child.stdout!, child.stderr!]) {
    stream.setEncoding("utf8").on("data", (text) => (output = (output + text).slice(-KEPT_OUTPUT)));
  }
  return {
    pid: child.pid!,
    /** The end of its standard output and error. */
    output: () => output,
    running: () => child.exitCode === null && child.signalCode === null,
    /** Resolves to the exit code, or null if the signal ended it. */
    async stop(signal: NodeJS.Signals = "SIGKILL"): Promise<number | null> {
      child.kill(signal);
      return (await exited)[0];
    },
  };
}

/** Runs a program to its end. An exit code other than 0 is a result, not an error. */
export async function run(command: string, args: string[], options: SpawnOptions & { input?: string } = {}) {
  const child = spawn(command, args, { ...options, stdio: "pipe" });
  // A program may exit without reading its input.
  child.stdin!.on("error", () => {}).end(options.input);
  const read = async (stream) => (await stream.setEncoding("utf8").toArray()).join("") as string;
  const [stdout, stderr, [code]] = await Promise.all([read(child.stdout), read(child.stderr), once(child, "close")]);
  return { code: code as number | null, stdout, stderr };
}
