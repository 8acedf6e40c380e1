// Runs inside the image for check-image.sh, with the image's entry point as its arguments.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

assert.notEqual(process.getuid(), 0);
assert.throws(() => mkdirSync("/tmp/written", { recursive: true }));

const [command, ...entryArguments] = process.argv.slice(2);
const port = process.env.PORT ?? "17580";
const flags = ["--config", "/example/postern.yaml", "--host", "127.0.0.1", "--port", port];
const server = spawn(command, [...entryArguments, "serve", ...flags], { stdio: "inherit" });
const exited = once(server, "exit");

async function admit(image) {
  const object = {
    apiVersion: "v1",
    kind: "Pod",
    metadata: { name: "web" },
    spec: { containers: [{ name: "web", image }] },
  };
  const init = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify({ object }) };
  return (await fetch(`http://127.0.0.1:${port}/admit`, init)).json();
}

try {
  const isReady = () =>
    fetch(`http://127.0.0.1:${port}/readyz`).then(
      ({ ok }) => ok,
      () => false,
    );
  for (let tries = 0; tries < 300 && server.exitCode === null && !(await isReady()); tries++) await sleep(100);
  assert.equal((await admit("web:1.0")).object.metadata.labels.team, "unowned");
  assert.match((await admit("web:latest")).status.message, /pinned-images/);
} finally {
  server.kill("SIGTERM");
}
assert.deepEqual(await exited, [0, null]);
