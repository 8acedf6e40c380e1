import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { ParsedConfig } from "../../../src/config/parse.ts";
import { builtInExport, pluginsFrom } from "../../../src/config/plugins.ts";
import { secretValue } from "../../../src/config/secrets.ts";
import { isModulePath, type PluginEntry } from "../../../src/config/settings.ts";
import { writtenFor } from "../../../src/judge/secrets/written.ts";
import { stringifyJson } from "../../../src/kube/json-text.ts";
import { messageOf } from "../../../src/kube/status.ts";
import type { Plugin } from "../../../src/pipeline/plugin.ts";
import type { PluginHost } from "../../../src/plugins/options.ts";
import { importModule } from "./import-module.ts";
import { readText } from "./resources.ts";

/** The postern.yaml that names the plugins. */
interface Origin extends Pick<ParsedConfig, "placeOf"> {
  readonly cwd: string;
  path(path: string): string;
}

/** Turns postern.yaml's entries into plugins. Clusters with equal entries share them. */
export class PluginLoader {
  readonly #project: Origin;
  readonly #host: PluginHost;
  readonly #exported = new Map<string, unknown>();
  readonly #made = new Map<string, readonly Plugin[]>();

  constructor(project: Origin) {
    this.#project = project;
    this.#host = {
      read: (source) => secretValue(source, process.env, (file) => readText(project.path(file), project.cwd)),
    };
  }

  async load(entries: readonly PluginEntry[]): Promise<Plugin[]> {
    const plugins: Plugin[] = [];
    for (const entry of entries) {
      try {
        plugins.push(...(await this.#make(entry)));
      } catch (cause) {
        throw new Error(`${this.#project.placeOf(entry.path)}: ${messageOf(cause)}`, { cause });
      }
    }
    return plugins;
  }

  /** The absolute path of a plugin's module. */
  fileOf(use: string): string {
    return resolve(this.#project.cwd, this.#project.path(use));
  }

  async #make({ use, options }: PluginEntry): Promise<readonly Plugin[]> {
    if (!this.#exported.has(use)) this.#exported.set(use, await this.#import(use));
    const key = `${use}\n${stringifyJson(options ?? null)}`;
    const known = this.#made.get(key);
    if (known) return known;
    const plugins = await pluginsFrom(this.#exported.get(use), options, this.#host);
    this.#made.set(key, plugins);
    const written = (): string => `${key}\n${isModulePath(use) ? readText(this.fileOf(use), this.#project.cwd) : ""}`;
    for (const plugin of plugins) writtenFor.set(plugin, written);
    return plugins;
  }

  async #import(use: string): Promise<unknown> {
    if (!isModulePath(use)) return (await import("../../../src/plugins/index.ts"))[builtInExport(use)];
    const file = this.fileOf(use);
    if (!existsSync(file)) throw new Error(`there is no file ${this.#project.path(use)}`);
    const { default: exported } = await importModule(file);
    // All the exports of a module that was compiled to CommonJS become the default.
    return (exported as { default?: unknown } | undefined)?.default ?? exported;
  }
}
