import { existsSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { objectIn } from "../../../src/judge/repository/fields.ts";
import {
  dormantPatchesOf,
  inlinePluginsOf,
  isRemote,
  KUSTOMIZATION_NAMES,
  referencesOf,
} from "../../../src/judge/repository/kustomization.ts";
import type { Json } from "../../../src/kube/json.ts";
import { YamlError } from "../../../src/yaml/documents.ts";
import { parseYamlDocuments } from "../../../src/yaml/yaml.ts";
import { findFiles } from "../manifests/files.ts";
import { textAt } from "./build.ts";

/** All that a kustomization reads, found without building it. Paths are absolute. */
export class KustomizeSources {
  readonly uses = new Set<string>();
  /** Kustomizations and patches, the last to apply first. */
  readonly edits: string[] = [];
  readonly remote: string[] = [];
  /** The kind of a generator or transformer that is another program. */
  plugin: string | undefined;
  needsHelm = false;

  constructor(folder: string, kustomization: Json) {
    this.#add(folder, kustomization);
  }

  #add(folder: string, value: Json, arePlugins = false): void {
    const { resources, patches, plugins, data, charts } = referencesOf(value);
    const local = (references: string[]): string[] =>
      references.flatMap((reference) => {
        const path = resolve(folder, reference);
        if (!isRemote(reference) || (!reference.includes("://") && existsSync(path))) return path;
        this.remote.push(reference);
        return [];
      });
    const patchFiles = local(patches).reverse();
    this.edits.push(...patchFiles);
    for (const path of [...patchFiles, ...local(data)]) this.uses.add(path);
    for (const chart of charts) {
      this.needsHelm = true;
      if (chart.repository) this.remote.push(chart.repository);
      for (const { name } of findFiles([resolve(folder, chart.folder)], folder)) this.uses.add(name);
    }
    for (const text of inlinePluginsOf(value)) this.#addPlugins(folder, text);
    for (const path of local(plugins)) this.#addPath(folder, path, true);
    for (const path of local(resources).reverse()) this.#addPath(folder, path, arePlugins);
  }

  #addPath(from: string, path: string, arePlugins: boolean): void {
    const kustomization = statSync(path, { throwIfNoEntry: false })?.isDirectory() && kustomizationIn(path);
    const file = kustomization || path;
    if (this.uses.has(file)) return;
    this.uses.add(file);
    if (kustomization) {
      this.edits.push(file);
      const text = textAt(file);
      this.#add(path, documentsIn(text)[0] ?? null, arePlugins);
      for (const patch of dormantPatchesOf(text)) this.uses.add(resolve(path, patch));
    } else if (arePlugins) this.#addPlugins(from, textAt(file));
  }

  #addPlugins(folder: string, text: string): void {
    for (const settings of documentsIn(text)) {
      const { apiVersion, kind } = objectIn(settings);
      if (apiVersion === "builtin") this.#add(folder, settings);
      else this.plugin ??= String(kind);
    }
  }
}

export function kustomizationIn(folder: string): string | undefined {
  return KUSTOMIZATION_NAMES.map((name) => join(folder, name)).find((file) => existsSync(file));
}

/** `null` if it cannot be read: the tool that needs it will say why. */
export function firstDocumentAt(file: string): Json {
  return documentsIn(textAt(file))[0] ?? null;
}

function documentsIn(text: string): Json[] {
  try {
    return parseYamlDocuments(text);
  } catch (error) {
    if (error instanceof YamlError) return [];
    throw error;
  }
}
