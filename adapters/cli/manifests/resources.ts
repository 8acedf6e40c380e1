import type { Manifest } from "../../../src/judge/manifests/manifest.ts";
import { readManifests } from "../../../src/judge/manifests/read.ts";
import { findFiles } from "./files.ts";

/** Every object in some files and folders. Throws at the first fault, naming its file and line. */
export function readResources(paths: readonly string[], cwd: string): Manifest[] {
  const manifests: Manifest[] = [];
  for (const input of findFiles(paths, cwd)) {
    for (const entry of readManifests(input)) {
      if (entry.type === "manifest") manifests.push(entry);
      if (entry.type === "unreadable") throw new Error(`${entry.file}: ${entry.problem}`);
      if (entry.type === "malformed") {
        throw new Error(`${entry.file}:${entry.position.line}:${entry.position.column}: ${entry.problem}`);
      }
    }
  }
  return manifests;
}
