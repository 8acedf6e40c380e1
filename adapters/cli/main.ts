import manifest from "../../package.json" with { type: "json" };
import { getKey } from "../../src/kube/json.ts";
import { messageOf } from "../../src/kube/status.ts";
import { didYouMean, suggest } from "../../src/kube/suggest.ts";
import type { Command, Flags, Io, Options } from "./command.ts";
import { parseFlags, UsageError } from "./flags.ts";
import { helpFor, overview } from "./help.ts";
import { paletteFor, printableLines } from "./terminal.ts";

interface Entry {
  readonly summary: string;
  load(): Promise<{ command: Command }>;
}

// Each is loaded only when it is run, so that no command pays for another's imports.
const COMMANDS: Record<string, Entry> = {
  init: { summary: "Write a first configuration, policy and test", load: () => import("./init/command.ts") },
  check: {
    summary: "Judge manifests as an API server would, with no cluster",
    load: () => import("./check/command.ts"),
  },
  test: { summary: "Run the tests of your policies", load: () => import("./test/command.ts") },
  playground: { summary: "Try manifests and policies in a browser", load: () => import("./playground/command.ts") },
  serve: { summary: "Run the admission webhook", load: () => import("./serve/command.ts") },
  api: { summary: "Run a Kubernetes API server in memory, for tests", load: () => import("./api/command.ts") },
  audit: {
    summary: "Show what the policies would do to a cluster's objects",
    load: () => import("./audit/command.ts"),
  },
  webhooks: { summary: "Print the webhook registrations for a cluster", load: () => import("./webhooks.ts") },
  bundle: { summary: "Build one module for an edge worker", load: () => import("./bundle/command.ts") },
  schemas: {
    summary: "Compile a schema pack from a cluster or from files",
    load: () => import("./schemas/command.ts"),
  },
};

/** Runs a command line, and resolves to its exit code. It never rejects. */
export async function main(args: string[], io: Io): Promise<number> {
  try {
    return await dispatch(args, io);
  } catch (error) {
    const { red } = paletteFor(io.stderr, io.env);
    io.stderr.write(`${red("postern:")} ${printableLines(messageOf(error))}\n`);
    const topic = getKey(COMMANDS, args[0] ?? "") ? `postern ${args[0]}` : "postern";
    if (error instanceof UsageError) io.stderr.write(`See ${topic} --help.\n`);
    return 2;
  }
}

async function dispatch([name, ...args]: string[], io: Io): Promise<number> {
  if (name === "help" && args[0]) return dispatch([args[0], "--help"], io);
  if (name === "version" || name === "--version" || name === "-v") return print(`${manifest.version}\n`, io);
  if (name === undefined || name === "help" || isHelp(name)) {
    const rows = Object.entries(COMMANDS).map(([name, { summary }]) => [name, summary] as const);
    return print(overview(rows, paletteFor(io.stdout, io.env)), io);
  }

  const entry = getKey(COMMANDS, name);
  if (!entry) {
    const hint = didYouMean(suggest(name, [...Object.keys(COMMANDS), "--help", "--version"]));
    throw new UsageError(`unknown ${name.startsWith("-") ? "option" : "command"} ${name}${hint}`);
  }
  const { command } = await entry.load();
  const beforeOperands = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  if (beforeOperands.some(isHelp)) return print(helpFor(name, command, paletteFor(io.stdout, io.env)), io);
  const { flags, operands } = parseFlags(command, args);
  return command.run(flags as Flags<Options>, operands, io);
}

function isHelp(arg: string): boolean {
  return arg === "--help" || arg === "-h";
}

function print(text: string, io: Io): number {
  io.stdout.write(text);
  return 0;
}
