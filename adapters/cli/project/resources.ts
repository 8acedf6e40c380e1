import { statSync } from "node:fs";
import { resolve } from "node:path";
import { placeOf } from "../../../src/judge/manifests/locate.ts";
import type { Manifest } from "../../../src/judge/manifests/manifest.ts";
import type { Notice } from "../../../src/kube/resource-error.ts";
import { describeReadError, findFiles } from "../manifests/files.ts";
import { readResources } from "../manifests/resources.ts";

const sources = new WeakMap<object, Manifest>();

/** The resource files as they are at one time: each path is read once, however many clusters name it. */
export class ResourceFiles {
  readonly #cwd: string;
  readonly #byPath = new Map<string, Manifest[]>();

  /** The files that held objects, in this reading or an earlier one. */
  readonly #filled: Set<string>;

  constructor(cwd: string, filled = new Set<string>()) {
    this.#cwd = cwd;
    this.#filled = filled;
  }

  /** The files as they are now. */
  again(): ResourceFiles {
    return new ResourceFiles(this.#cwd, this.#filled);
  }

  /** A file that two of the paths lead to counts once. */
  read(paths: readonly string[]): object[] {
    const objects: object[] = [];
    const readThrough = new Map<string, string>();
    for (const path of new Set(paths)) {
      for (const manifest of this.#manifests(path)) {
        const file = resolve(this.#cwd, manifest.file);
        if (!readThrough.has(file)) readThrough.set(file, path);
        if (readThrough.get(file) === path) objects.push(manifest.object);
      }
    }
    return objects;
  }

  #manifests(path: string): Manifest[] {
    let manifests = this.#byPath.get(path);
    if (!manifests) {
      if (this.#filled.size > 0) this.#refuseEmptied(path);
      manifests = readResources([path], this.#cwd);
      for (const manifest of manifests) {
        sources.set(manifest.object, manifest);
        this.#filled.add(manifest.file);
      }
      this.#byPath.set(path, manifests);
    }
    return manifests;
  }

  /** A failed export or a full disk leaves an empty file, which would lift its policies without a word. */
  #refuseEmptied(path: string): void {
    for (const { name } of findFiles([path], this.#cwd)) {
      const stats = this.#filled.has(name) ? statSync(resolve(this.#cwd, name), { throwIfNoEntry: false }) : undefined;
      if (stats?.size === 0) {
        throw new Error(`${name}: the file has become empty: to drop its objects, remove it or leave a comment in it`);
      }
    }
  }
}

/** The message, after `file:line:column` if it is about a resource that `ResourceFiles` read. */
export function describeNotice({ message, resource, field }: Notice): string {
  const place = resource && placeOfResource(resource, field);
  return place ? `${place}: ${message}` : message;
}

export function placeOfResource(resource: object, field?: string): string | undefined {
  const source = sources.get(resource);
  return source && placeOf(source, field);
}

/** One file's text. The error names it as the user did. */
export function readText(file: string, cwd: string): string {
  try {
    const [input] = findFiles([file], cwd);
    if (input?.name !== file) throw new Error("expected a file, not a folder");
    return [...input.read()].join("");
  } catch (cause) {
    throw new Error(`${file}: ${describeReadError(cause)}`, { cause });
  }
}
