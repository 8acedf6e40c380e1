import { program } from "../support/programs.ts";

/** What docs/reference/runtimes.md gives as the least that `postern serve` needs, for a project in the current folder. */
export function denoPermissions(host: string, variables: string[]): string[] {
  return [`--allow-net=${host}`, "--allow-read=.", `--allow-env=${["LOG_STREAM", "LOG_TOKENS", ...variables]}`];
}

/** The runtimes that listen on a socket themselves. `command` runs a JavaScript module. */
export const RUNTIMES = [
  { name: "Node", adapter: "node", command: [process.execPath] },
  { name: "Node 24", adapter: "node", command: [program("node24")] },
  {
    name: "Deno",
    adapter: "deno",
    command: [program("deno"), "run", "--no-config", "--unstable-net", "--allow-net=127.0.0.1", "--allow-read=."],
  },
  { name: "Bun", adapter: "bun", command: [program("bun")] },
];
