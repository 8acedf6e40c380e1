import { closeSync, type Dirent, openSync, readdirSync, readSync, realpathSync, type Stats, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { getBOMEncoding, TextDecoder } from "@exodus/bytes/encoding-lite.js";
import type { Input } from "../../../src/judge/manifests/manifest.ts";
import { messageOf } from "../../../src/kube/status.ts";

interface Search {
  /** Asked of what is found in a folder, by its absolute path. */
  isLeftOut?(path: string, isFolder: boolean): boolean;
  /** The real paths that earlier searches found, which are not found again. */
  readonly seen?: Set<string>;
}

const MANIFEST_NAME = /\.(?:ya?ml|json)$/i;
const CHUNK_BYTES = 32 * 1024;

/** Each file once, however many links lead to it. A path that cannot be read gives an input that says why. */
export function findFiles(
  paths: readonly string[],
  cwd: string,
  { isLeftOut, seen = new Set() }: Search = {},
): Input[] {
  const inputs: Input[] = [];

  // The entry of a folder tells its type and, unless it is a link, its real path. That saves two calls for each file.
  const visit = (name: string, entry?: Dirent, realFolder = ""): void => {
    const path = resolve(cwd, name);
    const isInFolder = entry !== undefined;
    const isWanted = !isInFolder || MANIFEST_NAME.test(name);
    try {
      const type = entry && !entry.isSymbolicLink() ? entry : statSync(path);
      if (!type.isDirectory() && (!isWanted || (isInFolder && !type.isFile()))) return;
      if (isInFolder && isLeftOut?.(path, type.isDirectory())) return;
      const realPath = type === entry ? join(realFolder, entry.name) : realPathOf(path, type);
      if (seen.has(realPath)) return;
      seen.add(realPath);
      if (!type.isDirectory()) inputs.push(fileInput(name, path, isInFolder));
      else for (const child of entriesIn(path)) visit(join(name, child.name), child, realPath);
    } catch (error) {
      if (isWanted || seen.has(path)) inputs.push(unreadable(name, error));
    }
  };

  for (const path of paths) visit(path);
  return inputs;
}

export function fileInput(name: string, path: string, isInFolder: boolean): Input {
  return { name, isInFolder, read: () => textOf(path) };
}

/** A pipe, such as the shell's <(command), has no real path. */
function realPathOf(path: string, type: Dirent | Stats): string {
  return type.isFile() || type.isDirectory() ? realpathSync(path) : path;
}

/** Hidden entries include `.git`, and the `..data` folders behind the files of a mounted ConfigMap. */
function entriesIn(folder: string): Dirent[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !name.startsWith(".") && name !== "node_modules")
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}

function unreadable(name: string, error: unknown): Input {
  const read = (): never => {
    throw new Error(describeReadError(error), { cause: error });
  };
  return { name, isInFolder: false, read };
}

// One for all files: thousands of dead buffers would outweigh the heap before they were collected.
let buffer: Buffer | undefined;

/** Any later read, also of another file, overwrites a chunk. */
function* readFile(path: string): Generator<Uint8Array> {
  buffer ??= Buffer.allocUnsafe(CHUNK_BYTES);
  const descriptor = openSync(path, "r");
  try {
    for (let length = readSync(descriptor, buffer); length > 0; length = readSync(descriptor, buffer)) {
      yield buffer.subarray(0, length);
    }
  } finally {
    closeSync(descriptor);
  }
}

function* textOf(path: string): Generator<string> {
  const decode = textDecoder();
  try {
    for (const bytes of readFile(path)) yield decode(bytes);
  } catch (cause) {
    throw new Error(describeReadError(cause), { cause });
  }
  yield decode();
}

/** For the chunks of UTF-8, or of the UTF-16 that PowerShell's `>` writes. A call without one ends the text. */
export function textDecoder(): (chunk?: Uint8Array) => string {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  return (chunk) => {
    decoder ??= new TextDecoder((chunk && getBOMEncoding(chunk)) ?? "utf-8");
    return decoder.decode(chunk, { stream: chunk !== undefined });
  };
}

/** "no such file or directory", without the system call and the path that Node adds. */
export function describeReadError(error: unknown): string {
  const message = messageOf(error);
  return /^E[A-Z]+: ([^,]+), /.exec(message)?.[1] ?? message;
}
