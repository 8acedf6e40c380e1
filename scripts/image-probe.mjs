// Runs inside the image for check-image.sh, with the image's entry point as its arguments.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { createInterface } from "node:readline";

assert.notEqual(process.getuid(), 0);
assert.throws(() => mkdirSync("/tmp/written", { recursive: true }));

const [command, ...entryArguments] = process.argv.slice(2);
const server = spawn(command, [...entryArguments, "serve", "--config", "/example/postern.yaml", "--port", "0"], {
  stdio: ["ignore", "pipe", "inherit"],
  timeout: 60_000,
});
const exited = once(server, "exit");

async function listening() {
  for await (const line of createInterface(server.stdout)) {
    const { message, url } = JSON.parse(line);
    if (message === "listening") return url;
  }
  throw new Error("postern serve ended without listening");
}

async function admit(url, image) {
  const spec = { containers: [{ name: "web", image }] };
  const body = JSON.stringify({ object: { apiVersion: "v1", kind: "Pod", metadata: { name: "web" }, spec } });
  return (await fetch(`${url}/admit`, { method: "POST", body })).json();
}

try {
  const url = await listening();
  assert.equal((await admit(url, "web:1.0")).object.metadata.labels.team, "unowned");
  assert.match((await admit(url, "web:latest")).status.message, /pinned-images/);
} finally {
  server.kill("SIGTERM");
}
assert.deepEqual(await exited, [0, null]);
