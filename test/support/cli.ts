import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Readable } from "node:stream";
import { onTestFinished } from "vitest";
import { main } from "../../adapters/cli/main.ts";

/** A folder that holds `files` until the test ends. A value that is neither text nor bytes is written as JSON. */
export function folderWith(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "postern-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    const isRaw = typeof content === "string" || content instanceof Uint8Array;
    writeFileSync(join(folder, name), isRaw ? content : JSON.stringify(content, null, 2));
  }
  return folder;
}

/** Runs `postern` in this process, in `cwd` or else in a new folder that holds `files`. */
export async function postern(
  args,
  { files, cwd = folderWith(files), stdin = "", env = {}, isTTY, columns, signal } = {},
) {
  const written = { stdout: "", stderr: "" };
  const output = (name) => ({ isTTY, columns, write: (text) => (written[name] += text) });
  const io = { stdin: Readable.from([Buffer.from(stdin)]), stdout: output("stdout"), stderr: output("stderr") };
  const code = await main(args, { ...io, env, cwd, signal });
  return { code, ...written };
}
