import type { PathStep } from "../kube/field-errors.ts";
import { getKey } from "../kube/json.ts";
import { stringifyJson } from "../kube/json-text.ts";
import { didYouMean, suggest } from "../kube/suggest.ts";
import type { ClusterConfig, Config } from "./schema.ts";

export interface PluginEntry {
  /** A built-in plugin's name, or the path of a module. */
  readonly use: string;
  readonly options: object | undefined;
  /** Where postern.yaml has it. */
  readonly path: readonly PathStep[];
}

/** What holds for one cluster: its own keys over the shared ones. */
export interface Settings extends Omit<ClusterConfig, "kubernetesVersion" | "plugins"> {
  readonly kubernetesVersion: string | undefined;
  readonly plugins: readonly PluginEntry[];
}

/** The settings that are options of an admission just as they are written. */
export type PlainOptions = Pick<
  Settings,
  "featureGates" | "runtimeConfig" | "inTree" | "modes" | "exemptions" | "allowedHosts"
>;

export function plainOptions({
  featureGates,
  runtimeConfig,
  inTree,
  modes,
  exemptions,
  allowedHosts,
}: Settings): PlainOptions {
  return { featureGates, runtimeConfig, inTree, modes, exemptions, allowedHosts };
}

/** Without `name`, the shared keys alone. */
export function settingsOf(config: Config, name?: string): Settings {
  const own = name === undefined ? {} : clusterNamed(config, name);
  const { kubernetesVersion, schemas } = own.kubernetesVersion || own.schemas ? own : config;
  return {
    kubernetesVersion: kubernetesVersion === undefined ? undefined : minorVersion(kubernetesVersion),
    schemas,
    resources: joined(config.resources, own.resources),
    plugins: overlay(pluginsOf(config, []), pluginsOf(own, ["clusters", name ?? ""])),
    featureGates: own.featureGates ?? config.featureGates,
    runtimeConfig: own.runtimeConfig ?? config.runtimeConfig,
    inTree: own.inTree ?? config.inTree,
    modes: own.modes ? { ...config.modes, ...own.modes } : config.modes,
    exemptions: joined(config.exemptions, own.exemptions),
    allowedHosts: joined(config.allowedHosts, own.allowedHosts),
    callers: own.callers ?? config.callers,
    reader: own.reader ?? config.reader,
  };
}

/** The clusters' names; for a file without `clusters`, one `undefined`. */
export function clusterNames({ clusters }: Config): (string | undefined)[] {
  return clusters ? Object.keys(clusters) : [undefined];
}

/** Clusters with one key give the same answers, but for what their readers find. */
export function profileKey({ callers: _, reader: __, plugins, ...rest }: Settings): string {
  return stringifyJson([rest, plugins.map(({ use, options }) => [use, options])]);
}

export function isModulePath(use: string): boolean {
  return /[/\\]|\.[cm]?[jt]s$/.test(use);
}

function clusterNamed({ clusters = {} }: Config, name: string): ClusterConfig {
  const cluster = getKey(clusters, name);
  if (cluster) return cluster;
  throw new Error(`the configuration has no cluster "${name}"${didYouMean(suggest(name, Object.keys(clusters)))}`);
}

/** YAML reads an unquoted 1.30 as the number 1.3, and every minor version in use has two digits. */
function minorVersion(version: string | number): string {
  const text = typeof version === "number" ? String(version).padEnd(4, "0") : version;
  return text.replace(/^v/, "").split(".", 2).join(".");
}

function pluginsOf({ plugins = [] }: ClusterConfig, above: readonly PathStep[]): PluginEntry[] {
  return plugins.map((entry, index) => ({
    options: undefined,
    ...(typeof entry === "string" ? { use: entry } : entry),
    path: [...above, "plugins", index],
  }));
}

/** A cluster's entry for a shared plugin takes that one's place in the order. */
function overlay(shared: readonly PluginEntry[], own: readonly PluginEntry[]): readonly PluginEntry[] {
  const merged = shared.map((entry) => own.find(({ use }) => use === entry.use) ?? entry);
  return [...new Set([...merged, ...own])];
}

function joined<T>(shared: T[] | undefined, own: T[] | undefined): T[] | undefined {
  return shared && own ? [...shared, ...own] : (own ?? shared);
}
