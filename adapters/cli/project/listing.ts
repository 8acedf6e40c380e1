import { statSync } from "node:fs";
import { resolve } from "node:path";
import type { Input } from "../../../src/judge/manifests/manifest.ts";
import { findFiles } from "../manifests/files.ts";

export interface ListedFile {
  readonly input: Input;
  /** Absolute. */
  readonly path: string;
  /** Changes whenever the file does. */
  readonly version: string;
}

/** The files that each of some paths led to, at one time. */
export type Listing = ReadonlyMap<string, readonly ListedFile[]>;

export function listFiles(path: string, cwd: string): ListedFile[] {
  return findFiles([path], cwd).map((input) => {
    const absolute = resolve(cwd, input.name);
    return { input, path: absolute, version: versionOf(absolute) };
  });
}

export function isUnchanged({ path, version }: ListedFile): boolean {
  return versionOf(path) === version;
}

function versionOf(path: string): string {
  try {
    const stats = statSync(path);
    // A pipe, such as the shell's <(command), can be read only once, so it never changes.
    return stats.isFile() ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : "";
  } catch {
    return "missing";
  }
}
