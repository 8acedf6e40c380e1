import { placeOf } from "../../../src/judge/manifests/locate.ts";
import type { Input, Manifest } from "../../../src/judge/manifests/manifest.ts";
import { readManifests } from "../../../src/judge/manifests/read.ts";
import type { Json } from "../../../src/kube/json.ts";
import type { Notice } from "../../../src/kube/resource-error.ts";
import type { DocumentText } from "../../../src/yaml/documents.ts";
import { parseDocument } from "../../../src/yaml/yaml.ts";
import { describeReadError, findFiles } from "../manifests/files.ts";
import { type ListedFile, type Listing, listFiles } from "./listing.ts";

interface Parsed {
  readonly version: string;
  /** Of each document, by its text. */
  readonly values: ReadonlyMap<string, Json>;
  readonly manifests: readonly Manifest[];
}

const sources = new WeakMap<object, Manifest>();

/**
 * Reads resource files. A document that has not changed gives the very objects that it gave before, so that clusters share
 * them and a reload compiles nothing for it.
 */
export class ResourceFiles {
  readonly #cwd: string;
  readonly #parsed = new Map<string, Parsed>();
  #listing = new Map<string, readonly ListedFile[]>();
  /** The files that were opened since `refresh`. */
  opened: ListedFile[] = [];

  constructor(cwd: string) {
    this.#cwd = cwd;
  }

  /** From now on, reads the files as `listing` has them. */
  refresh(listing: Listing): void {
    const present = new Set<string>();
    for (const files of listing.values()) for (const { path } of files) present.add(path);
    for (const path of this.#parsed.keys()) if (!present.has(path)) this.#parsed.delete(path);
    this.#listing = new Map(listing);
    this.opened = [];
  }

  /** A file that two of the paths lead to counts once. */
  read(paths: readonly string[]): object[] {
    const seen = new Set<readonly Manifest[]>();
    for (const path of paths) {
      const listed = this.#listing.get(path) ?? listFiles(path, this.#cwd);
      this.#listing.set(path, listed);
      for (const file of listed) seen.add(this.#manifests(file));
    }
    const objects: object[] = [];
    for (const manifests of seen) for (const { object } of manifests) objects.push(object);
    return objects;
  }

  #manifests(file: ListedFile): readonly Manifest[] {
    const { input, path, version } = file;
    const known = this.#parsed.get(path);
    if (known?.version === version) return known.manifests;
    this.opened.push(file);
    const parsed = { version, ...parse(input, known) };
    this.#parsed.set(path, parsed);
    return parsed.manifests;
  }
}

/** A failed export or a full disk leaves a file without objects, which would lift its policies without a word. */
function parse(input: Input, before: Parsed | undefined): Omit<Parsed, "version"> {
  const text = wholeText(input);
  const values = new Map<string, Json>();
  const parseIfNew = (document: DocumentText): Json => {
    const value = before?.values.get(document.text) ?? parseDocument(document);
    values.set(document.text, value);
    return value;
  };

  const manifests: Manifest[] = [];
  let isOtherData = false;
  for (const entry of readManifests({ ...input, read: () => [text] }, undefined, parseIfNew)) {
    if (entry.type === "manifest") manifests.push(entry);
    else if (entry.type === "skipped") isOtherData = !isBlank(text) && !before?.manifests.length;
    else if (entry.type === "unreadable") throw new Error(`${entry.file}: ${entry.problem}`);
    else throw new Error(`${entry.file}:${entry.position.line}:${entry.position.column}: ${entry.problem}`);
  }
  if (manifests.length === 0 && !isOtherData) {
    throw new Error(`${input.name}: the file holds no objects: to lift a policy, remove its binding or the whole file`);
  }
  for (const manifest of manifests) sources.set(manifest.object, manifest);
  return { values, manifests };
}

function isBlank(text: string): boolean {
  return !/[^\s\0.~{}[\]-]/.test(text.replace(/#.*|\bnull\b/g, ""));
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
  const [input] = findFiles([file], cwd);
  if (input?.name !== file) throw new Error(`${file}: expected a file, not a folder`);
  return wholeText(input);
}

function wholeText(input: Input): string {
  try {
    return [...input.read()].join("");
  } catch (cause) {
    throw new Error(`${input.name}: ${describeReadError(cause)}`, { cause });
  }
}
