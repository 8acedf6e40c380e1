import { existsSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { LRUCache } from "lru-cache";
import type { Manifest } from "../../../src/judge/manifests/manifest.ts";
import { textsIn } from "../../../src/judge/repository/fields.ts";
import { isRemote } from "../../../src/judge/repository/kustomization.ts";
import { kustomizeOrigin, SourceFile } from "../../../src/judge/repository/kustomize-origin.ts";
import type { Part } from "../../../src/judge/repository/unit.ts";
import type { JsonObject } from "../../../src/kube/json.ts";
import { stringifyJson } from "../../../src/kube/json-text.ts";
import { temporaryFolder } from "../check/scratch.ts";
import { type Build, builtPart, discreetly, textAt, unbuilt } from "./build.ts";
import { matcher } from "./ignored.ts";
import { KustomizeSources, kustomizationIn } from "./kustomize-sources.ts";
import { MissingProgram, Refusal, runProgram } from "./programs.ts";
import { isWithin, nameOf, type ReadSettings } from "./workspace.ts";

export interface KustomizeOptions {
  /** What to build in place of the folder's own kustomization. */
  readonly resources?: readonly string[];
  readonly overlay?: JsonObject;
  /** Lets it read any file below this folder, as Flux does. */
  readonly reach?: string;
}

const ORIGIN = "config.kubernetes.io/origin";
const ORIGIN_PATH = /^\s*(?:path|configuredIn): (.+)/m;

/** Builds a folder through a kustomization of our own, which adds the overlay and asks where each object came from. */
export class KustomizeBuild implements Build {
  readonly file: string;
  readonly uses: ReadonlySet<string>;
  readonly #folder: string;
  readonly #wrapper: JsonObject;
  readonly #sources: KustomizeSources;
  readonly #reach: string | undefined;
  readonly #settings: ReadSettings;

  constructor(folder: string, { resources = [folder], overlay, reach }: KustomizeOptions, settings: ReadSettings) {
    this.file = kustomizationIn(folder) ?? folder;
    this.#folder = folder;
    this.#wrapper = { ...overlay, resources: [...resources], buildMetadata: ["originAnnotations"] };
    this.#sources = new KustomizeSources(folder, this.#wrapper);
    this.uses = this.#sources.uses;
    this.#reach = reach;
    this.#settings = settings;
  }

  async run(edit = (text: string) => text): Promise<Part[]> {
    const { cwd, shelf, allowsRemote } = this.#settings;
    const name = nameOf(this.file, cwd);
    const { plugin, remote } = this.#sources;
    if (plugin) return unbuilt(name, "unchecked", `not built, as it needs the plugin ${plugin}`);
    if (remote.length > 0 && !allowsRemote) {
      const source = remote[0]?.replace(/\/\/[^/]*@/, "//");
      return unbuilt(name, "unchecked", `not built, as it fetches ${source}: --allow-remote lets it`);
    }
    const outside = this.#fileOutOfReach();
    if (outside) return unbuilt(name, "denied", `${outside} is outside the repository`);

    const wrapper = temporaryFolder();
    try {
      const output = shelf(await this.#build(wrapper));
      const read = (): string[] =>
        output()
          .split(/^(?=---$)/m)
          .map(edit);
      const trace = this.#tracer(wrapper);
      return [builtPart({ name, isInFolder: false, read }, trace, () => name)];
    } catch (error) {
      if (error instanceof MissingProgram) {
        throw new Error(
          `${name} is built with kustomize or kubectl, and neither is on PATH: install one, or --exclude it`,
        );
      }
      if (!(error instanceof Refusal)) throw error;
      const problem = `kustomize cannot build this: ${discreetly(causeIn(error.message, cwd), this.uses)}`;
      return unbuilt(name, remote.length > 0 ? "failed" : "denied", problem);
    } finally {
      rmSync(wrapper, { recursive: true, force: true });
    }
  }

  #fileOutOfReach(): string | undefined {
    const reach = this.#reach && realpathSync(this.#reach);
    return reach && [...this.uses].find((file) => existsSync(file) && !isWithin(realpathSync(file), reach));
  }

  async #build(wrapper: string): Promise<string> {
    const { cwd, env, allowsRemote } = this.#settings;
    const moved = (paths: unknown): string[] =>
      textsIn(paths).map((path) => (isRemote(path) ? path : relative(wrapper, resolve(this.#folder, path))));
    const { resources, components } = this.#wrapper;
    const kustomization = { ...this.#wrapper, resources: moved(resources), components: moved(components) };
    writeFileSync(join(wrapper, "kustomization.yaml"), stringifyJson(kustomization));
    const args = [
      wrapper,
      ...(this.#reach ? ["--load-restrictor=LoadRestrictionsNone"] : []),
      ...(this.#sources.needsHelm ? ["--enable-helm"] : []),
    ];
    const confined = {
      ...env,
      KUBECONFIG: join(wrapper, "none"),
      ...(!allowsRemote && { GIT_ALLOW_PROTOCOL: "none" }),
    };
    return runProgram("kustomize", ["build", ...args], cwd, confined).catch((error: unknown) => {
      if (error instanceof MissingProgram) return runProgram("kubectl", ["kustomize", ...args], cwd, confined);
      throw error;
    });
  }

  #tracer(wrapper: string): (manifest: Manifest) => Manifest | undefined {
    const { cwd, exclude } = this.#settings;
    const isExcluded = matcher(exclude, cwd);
    const edits = (): SourceFile[] => this.#sources.edits.map((path) => sourceFile(path, this.#settings));
    return (manifest) => {
      const { metadata } = manifest.object;
      const { [ORIGIN]: origin = "", ...others } = metadata.annotations ?? {};
      metadata.annotations = others;
      if (Object.keys(others).length === 0) delete metadata.annotations;
      const source = resolve(wrapper, ORIGIN_PATH.exec(origin)?.[1] ?? "");
      const path = this.uses.has(source) ? source : this.file;
      if (isExcluded(path)) return undefined;
      const base = (): SourceFile => sourceFile(path, this.#settings);
      return { ...manifest, file: nameOf(path, cwd), origin: kustomizeOrigin(manifest.object, base, edits) };
    };
  }
}

const opened = new WeakMap<ReadSettings, LRUCache<string, SourceFile>>();

function sourceFile(path: string, settings: ReadSettings): SourceFile {
  const files = opened.get(settings) ?? new LRUCache<string, SourceFile>({ max: 32 });
  opened.set(settings, files);
  const file = files.get(path) ?? new SourceFile(nameOf(path, settings.cwd), textAt(path));
  files.set(path, file);
  return file;
}

/** kustomize wraps an error once for each kustomization on the way, and once for each way that it tried a path. */
function causeIn(message: string, cwd: string): string {
  const error = message.slice(Math.max(0, message.search(/^error: /im))).replace(/^error: /i, "");
  const innermost = error.split(/recursed accumulation of path '[^']*': /).at(-1) as string;
  return innermost
    .replace(/^accumulating \w+: (?:accumulation err='accumulating \w+ from )?/, "")
    .replaceAll(`${cwd}/`, "");
}
