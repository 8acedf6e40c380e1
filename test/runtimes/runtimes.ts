import { program } from "../support/programs.ts";

/** What the docs give as the least that `postern serve` needs. */
export const DENO_FLAGS = ["--unstable-net", "--allow-net", "--allow-read", "--allow-env"];

/** The runtimes that listen on a socket themselves. `command` runs a JavaScript module. */
export const RUNTIMES = [
  { name: "Node", adapter: "node", command: [process.execPath] },
  { name: "Node 24", adapter: "node", command: [program("node24")] },
  { name: "Deno", adapter: "deno", command: [program("deno"), "run", "--no-config", ...DENO_FLAGS] },
  { name: "Bun", adapter: "bun", command: [program("bun")] },
];
