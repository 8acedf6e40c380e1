import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import type { Input } from "../../../src/judge/manifests/manifest.ts";
import type { Shelf } from "../../../src/judge/shelf.ts";
import type { Io } from "../command.ts";
import { fileInput } from "../manifests/files.ts";

export interface ReadSettings {
  readonly cwd: string;
  readonly env: Io["env"];
  readonly shelf: Shelf;
  /** Patterns as in .gitignore, from `cwd`. */
  readonly exclude: readonly string[];
  /** Values files for the charts that nothing else gives values. */
  readonly values: readonly string[];
  readonly allowsRemote: boolean;
  readonly namespace: string | undefined;
  readonly kubernetesVersion: string;
  readonly servedApis: () => readonly string[];
  /** The folder that Flux's and Argo CD's paths start from, where it is not that of `.git`. */
  readonly root?: string;
  /** The names that this repository has on its remotes, if they cannot be read from `.git`. */
  readonly names?: readonly string[];
}

/** A path as the user would write it. */
export function nameOf(path: string, cwd: string): string {
  return isWithin(path, cwd) ? relative(cwd, path) || "." : path;
}

export function inputAt(path: string, cwd: string): Input {
  return fileInput(nameOf(path, cwd), path, true);
}

export function isWithin(path: string, folder: string): boolean {
  const way = relative(folder, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** `folder`, and each one above it up to `top`. */
export function upFrom(folder: string, top?: string): string[] {
  const parent = dirname(folder);
  return folder === top || parent === folder ? [folder] : [folder, ...upFrom(parent, top)];
}

export function gitRootOf(path: string): string | undefined {
  return upFrom(path).find((folder) => existsSync(join(folder, ".git")));
}

/** Only the last part of a URL counts, so that a fork is the same repository. */
export function repositoryName(url: string): string {
  return basename(url.replace(/(?:\.git)?\/*$/, "").replaceAll(":", "/")).toLowerCase();
}

/** Empty if it has no remote on another host. */
export function remoteNames(root: string | undefined): string[] {
  const config = root && resolve(root, ".git/config");
  if (!config || !existsSync(config)) return [];
  const urls = readFileSync(config, "utf8").matchAll(/^\s*url = ((?:https?|ssh|git):\/\/\S+|\S+@\S+:\S+)/gm);
  return Array.from(urls, ([, url]) => repositoryName(url as string));
}
