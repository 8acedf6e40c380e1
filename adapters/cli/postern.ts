#!/usr/bin/env node
import { setTimeout } from "node:timers";
import { keepCompiledCode } from "./engine-settings.ts";
import { main } from "./main.ts";
import { originOf } from "./serve/strays.ts";

const LINGER_MS = 100;
const isServing = process.argv[2] === "serve";

// A server starts seldom, and writes nothing.
if (!isServing) keepCompiledCode(process.env);

// After `| head` has closed the pipe the command runs on unheard, so that its exit code still tells the truth.
for (const output of [process.stdout, process.stderr]) {
  output.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code === "EPIPE") return;
    if (output === process.stdout) process.stderr.write(`postern: cannot write the output: ${error.message}\n`);
    process.exit(2);
  });
}

// Standard output is for reports, manifests and the JSON log, which a plugin's debugging must not corrupt.
console.log = console.info = console.debug = console.error;

// Node would exit with 1, which means "denied", for a promise that a plugin did not await.
if (!isServing) {
  process.on("uncaughtException", (error) => {
    const place = originOf(error) ?? "an unknown place";
    console.error(`postern: an error that nothing caught, at ${place}: its text may quote a Secret, and is withheld`);
    process.exit(2);
  });
}

// With nothing left to wait for, Node would exit with 13 and no word.
const onStall = (): void => {
  console.error("postern: a plugin is waiting for a promise that never settles");
  process.exit(2);
};
process.once("beforeExit", onStall);

process.exitCode = await main(process.argv.slice(2), {
  // A getter: opening standard input costs time, and most commands never read it.
  get stdin() {
    return process.stdin;
  },
  stdout: process.stdout,
  stderr: process.stderr,
  env: process.env,
  cwd: process.cwd(),
});
process.off("beforeExit", onStall);

// A plugin may have left a timer or a connection open. Once all is written, that must not keep the process alive.
// Bun calls back before the earlier writes are through, and would cut a long report short.
if (isServing || !process.versions.bun) {
  process.stdout.write("", () => process.stderr.write("", () => setTimeout(() => process.exit(), LINGER_MS).unref()));
}
