import { cpSync, existsSync, readdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Manifest } from "../../../src/judge/manifests/manifest.ts";
import { objectIn, objectsIn } from "../../../src/judge/repository/fields.ts";
import { helmOrigin, templateOf } from "../../../src/judge/repository/helm-origin.ts";
import type { Release } from "../../../src/judge/repository/target.ts";
import type { Part } from "../../../src/judge/repository/unit.ts";
import type { JsonObject } from "../../../src/kube/json.ts";
import { stringifyJson } from "../../../src/kube/json-text.ts";
import { temporaryFolder } from "../check/scratch.ts";
import { findFiles } from "../manifests/files.ts";
import { type Build, builtPart, discreetly, unbuilt } from "./build.ts";
import { matcher } from "./ignored.ts";
import { firstDocumentAt } from "./kustomize-sources.ts";
import { MissingProgram, Refusal, runProgram } from "./programs.ts";
import { inputAt, nameOf, type ReadSettings } from "./workspace.ts";

// What a chart says when it is sound, but was not given the values that it needs.
const WANTS_VALUES = /execution error at|don't meet the specifications/;
const APIS_AN_OPTION = 200;

/** Renders a chart with `helm template`. The release's values files are absolute paths. */
export class HelmBuild implements Build {
  readonly file: string;
  readonly uses: ReadonlySet<string>;
  readonly #folder: string;
  readonly #chart: JsonObject;
  readonly #release: Release;
  readonly #namespace: string | undefined;
  readonly #settings: ReadSettings;

  constructor(folder: string, release: Release, namespace: string | undefined, settings: ReadSettings) {
    this.file = join(folder, "Chart.yaml");
    this.uses = new Set([...findFiles([folder], folder).map(({ name }) => name), ...(release.valueFiles ?? [])]);
    this.#folder = folder;
    this.#chart = objectIn(firstDocumentAt(this.file));
    this.#release = release;
    this.#namespace = namespace ?? settings.namespace;
    this.#settings = settings;
  }

  async run(): Promise<Part[]> {
    if (this.#chart.type === "library") return [];
    const { cwd, shelf, allowsRemote } = this.#settings;
    const name = nameOf(this.file, cwd);
    const dependencies = this.#dependencies();
    const missing = dependencies.filter((dependency) => !this.#has(dependency));
    // To get one dependency, Helm fetches all of them again.
    const remote = missing.length > 0 ? [...missing, ...dependencies].find(isRemote) : undefined;
    if (remote && !allowsRemote) {
      return unbuilt(
        name,
        "unchecked",
        `not rendered, as it needs the chart ${remote.name}: --allow-remote fetches it`,
      );
    }
    const scratch = temporaryFolder();
    try {
      const chart = missing.length > 0 ? await this.#copyWith(dependencies, scratch) : this.#folder;
      const output = shelf(await this.#helm(["template", ...this.#options(scratch), chart], scratch));
      const input = { name, isInFolder: false, read: () => [output()] };
      return [builtPart(input, this.#tracer(), (text) => nameOf(this.#templateOf(text), cwd))];
    } catch (error) {
      if (error instanceof MissingProgram) {
        throw new Error(`${name} is rendered with helm, which is not on PATH: install it, or --exclude the chart`);
      }
      if (!(error instanceof Refusal)) throw error;
      const said = error.message.replace(/^.*?^Error: /ms, "").replace(/\s*Use --debug.*/s, "");
      const wantsValues = WANTS_VALUES.test(said);
      const problem = `helm cannot render this: ${discreetly(said.replace(/\s*\n\s*/g, " "), this.uses)}`;
      if (wantsValues && !this.#release.name) return unbuilt(name, "failed", `${problem} (see --values)`);
      return unbuilt(name, remote ? "failed" : "denied", problem);
    } finally {
      rmSync(scratch, { recursive: true, force: true });
    }
  }

  #helm(args: readonly string[], scratch: string): Promise<string> {
    const { cwd, env } = this.#settings;
    const none = join(scratch, "none");
    return runProgram("helm", args, cwd, { ...env, KUBECONFIG: none, HELM_PLUGINS: none });
  }

  #options(scratch: string): string[] {
    const { name = "release", valueFiles = [], values, parameters = [], skipsDefinitions } = this.#release;
    const inline = join(scratch, "values.yaml");
    if (values) writeFileSync(inline, values);
    return [
      `--name-template=${name.replace(/[{}]/g, "")}`,
      `--namespace=${this.#namespace ?? "default"}`,
      `--kube-version=${this.#settings.kubernetesVersion}`,
      ...apiOptions(this.#settings.servedApis()),
      "--skip-tests",
      ...(skipsDefinitions ? [] : ["--include-crds"]),
      // Helm reads this option as a line of CSV.
      ...[...valueFiles, ...(values ? [inline] : [])].map((file) => `--values="${file.replaceAll('"', '""')}"`),
      ...parameters.map(({ name, value, isText }) => `--set${isText ? "-string" : ""}=${name}=${escaped(value)}`),
    ];
  }

  #dependencies(): JsonObject[] {
    const older = objectIn(firstDocumentAt(join(this.#folder, "requirements.yaml")));
    return objectsIn(this.#chart.dependencies ?? older.dependencies);
  }

  #has({ name, repository }: JsonObject): boolean {
    const charts = join(this.#folder, "charts");
    const entries = existsSync(charts) ? readdirSync(charts) : [];
    return !repository || entries.some((entry) => entry === name || entry.replace(/-v?\d.*\.tgz$/, "") === name);
  }

  /** Helm writes dependencies into the chart, so it gets a copy, in which they are pinned as the lock has them. */
  async #copyWith(declared: readonly JsonObject[], scratch: string): Promise<string> {
    const copy = join(scratch, "chart");
    cpSync(realpathSync(this.#folder), copy, { recursive: true });
    const locked = objectsIn(objectIn(firstDocumentAt(join(this.#folder, "Chart.lock"))).dependencies);
    const dependencies = declared.map((dependency) => {
      const path = localPathOf(dependency);
      if (path) return { ...dependency, repository: `file://${resolve(this.#folder, path)}` };
      return { ...dependency, version: (locked.find(({ name }) => name === dependency.name) ?? dependency).version };
    });
    rmSync(join(copy, "requirements.yaml"), { force: true });
    rmSync(join(copy, "Chart.yaml"));
    writeFileSync(join(copy, "Chart.yaml"), stringifyJson({ ...this.#chart, apiVersion: "v2", dependencies }));
    const isLocal = !declared.some(isRemote);
    await this.#helm(["dependency", "update", ...(isLocal ? ["--skip-refresh"] : []), copy], scratch);
    return copy;
  }

  /** Helm's path starts with the chart's name, not its folder's. That of a packed dependency leads to no file. */
  #templateOf(text: string): string {
    const template = join(this.#folder, templateOf(text)?.replace(/^[^/]*/, "") ?? "");
    return this.uses.has(template) ? template : this.file;
  }

  #tracer(): (manifest: Manifest) => Manifest | undefined {
    const { cwd, exclude } = this.#settings;
    const isExcluded = matcher(exclude, cwd);
    return (manifest) => {
      const path = this.#templateOf(manifest.document.text);
      if (isExcluded(path)) return undefined;
      const file = nameOf(path, cwd);
      const origin =
        path === this.file ? { locate: () => ({ file }) } : helmOrigin(manifest.object, inputAt(path, cwd));
      return { ...manifest, file, origin };
    };
  }
}

/** Both one argument and the whole command line are limited in length. */
function apiOptions(apis: readonly string[]): string[] {
  const options: string[] = [];
  for (let at = 0; at < apis.length; at += APIS_AN_OPTION) {
    options.push(`--api-versions=${apis.slice(at, at + APIS_AN_OPTION).join(",")}`);
  }
  return options;
}

function isRemote(dependency: JsonObject): boolean {
  return Boolean(dependency.repository) && !localPathOf(dependency);
}

function localPathOf({ repository }: JsonObject): string | undefined {
  return /^file:\/\/(.+)/.exec(String(repository))?.[1];
}

/** In a parameter a comma is text, unless the whole is a list in braces. */
function escaped(value: string): string {
  return /^\{.*\}$/.test(value) ? value : value.replace(/(?<!\\),/g, "\\,");
}
