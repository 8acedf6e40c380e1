import { existsSync } from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { type Admission, type AdmissionOptions, createAdmission } from "../../src/admission.ts";
import type { ParsedConfig } from "../../src/config/parse.ts";
import type { Config } from "../../src/config/schema.ts";
import { plainOptions, type Settings, settingsOf } from "../../src/config/settings.ts";
import { parseJson } from "../../src/kube/json-text.ts";
import { ResourceError } from "../../src/kube/resource-error.ts";
import { messageOf } from "../../src/kube/status.ts";
import type { SchemaPack } from "../../src/schema/pack.ts";
import { readPack } from "../../src/schema/read-pack.ts";
import { PluginLoader } from "./project/plugins.ts";
import { describeNotice, ResourceFiles, readText } from "./project/resources.ts";
import { type ServerFlags, withFlag } from "./project/server-flags.ts";

export const PROJECT_OPTIONS = {
  config: { value: "FILE", help: "The configuration; postern.yaml, if this folder has one" },
  resources: { value: "PATH", multiple: true, help: "A file or folder of policies, CRDs and other objects to load" },
} as const;

export const CLUSTER_OPTION = {
  cluster: { value: "NAME", help: "One of the configuration's clusters" },
} as const;

export interface ProjectFlags extends ServerFlags {
  readonly config?: string;
  /** Loaded as well as the configuration's. */
  readonly resources?: readonly string[];
  /** Replaces the configuration's version or pack. */
  readonly kubernetesVersion?: string;
}

export const DEFAULT_FILES = ["postern.yaml", "postern.yml"];
const NO_CONFIG: ParsedConfig = { config: { version: 1 }, placeOf: () => "" };

/** Reads and checks the configuration. What it names is read when `options` asks for it. */
export async function openProject(flags: ProjectFlags, cwd: string): Promise<Project> {
  const file = flags.config ?? DEFAULT_FILES.find((name) => existsSync(resolve(cwd, name)));
  if (file === undefined) return new Project(NO_CONFIG, file, flags, cwd);
  const { parseConfig } = await import("../../src/config/parse.ts");
  return new Project(parseConfig(readText(file, cwd), file), file, flags, cwd);
}

/** A postern.yaml and the flags beside it. Wherever `cluster` is left out, the shared settings are meant. */
export class Project {
  /** `serve` replaces it when its modes or exemptions change. */
  config: Config;
  readonly placeOf: ParsedConfig["placeOf"];
  readonly file: string | undefined;
  readonly cwd: string;
  readonly plugins = new PluginLoader(this);
  readonly #flags: ProjectFlags;
  readonly #packs = new Map<string, SchemaPack>();

  constructor({ config, placeOf }: ParsedConfig, file: string | undefined, flags: ProjectFlags, cwd: string) {
    this.config = config;
    this.placeOf = placeOf;
    this.file = file;
    this.cwd = cwd;
    this.#flags = flags;
  }

  /** A path of the configuration, which starts at its folder, as the user would write it from `cwd`. */
  path(path: string): string {
    return isAbsolute(path) ? path : join(dirname(this.file ?? ""), path);
  }

  /** Its `resources` and `schemas` start at `cwd`. */
  settings(cluster?: string): Settings & { readonly resources: string[] } {
    const settings = settingsOf(this.config, cluster);
    const { kubernetesVersion, resources = [] } = this.#flags;
    return {
      ...settings,
      kubernetesVersion: kubernetesVersion ?? settings.kubernetesVersion,
      schemas: kubernetesVersion || !settings.schemas ? undefined : this.path(settings.schemas),
      featureGates: withFlag(settings.featureGates, this.#flags, "feature-gates"),
      runtimeConfig: withFlag(settings.runtimeConfig, this.#flags, "runtime-config"),
      resources: [...(settings.resources ?? []).map((path) => this.path(path)), ...resources],
    };
  }

  /** Clusters that are given the same `files` share the objects, and so whatever is compiled from them. */
  async options(cluster?: string, files = new ResourceFiles(this.cwd)): Promise<AdmissionOptions> {
    const settings = this.settings(cluster);
    const { kubernetesVersion, schemas, resources, plugins } = settings;
    return {
      ...(schemas ? { schemas: this.#pack(schemas) } : { kubernetesVersion }),
      resources: files.read(resources),
      plugins: await this.plugins.load(plugins),
      ...plainOptions(settings),
    };
  }

  #pack(file: string): SchemaPack {
    const pack = this.#packs.get(file) ?? parsePack(readText(file, this.cwd), file);
    this.#packs.set(file, pack);
    return pack;
  }
}

/** `createAdmission`, with the file and line of the resource that it refuses. */
export function loadAdmission(options: AdmissionOptions): Promise<Admission> {
  return createAdmission(options).catch(rethrowWithPlace);
}

export function rethrowWithPlace(error: unknown): never {
  throw error instanceof ResourceError ? new Error(describeNotice(error), { cause: error }) : error;
}

function parsePack(text: string, file: string): SchemaPack {
  try {
    return readPack(parseJson(text));
  } catch (cause) {
    throw new Error(`${file}: ${messageOf(cause)}`, { cause });
  }
}
