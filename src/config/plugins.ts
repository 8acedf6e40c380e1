import { getKey } from "../kube/json.ts";
import { didYouMean, suggest } from "../kube/suggest.ts";
import type { Plugin } from "../pipeline/plugin.ts";
import type { PluginHost } from "../plugins/options.ts";

export const BUILT_IN = {
  "cluster-api": "clusterApi",
  "config-policy": "configPolicy",
  fluid: "fluid",
  immutable: "immutable",
  koordinator: "koordinator",
  "pod-security": "podSecurity",
  "verify-images": "verifyImages",
} as const;

/** The export of `postern/plugins` that postern.yaml means by `name`: the plugin's name, or the export's own. */
export function builtInExport(name: string): (typeof BUILT_IN)[keyof typeof BUILT_IN] {
  const exported = getKey(BUILT_IN, name) ?? Object.values(BUILT_IN).find((factory) => factory === name);
  if (exported) return exported;
  const names = Object.keys(BUILT_IN);
  const hint = didYouMean(suggest(name, names)) || `: expected ${names.join(", ")}, or a path such as ./${name}.ts`;
  throw new Error(`there is no built-in plugin "${name}"${hint}`);
}

/** A module may export a plugin, a list of them, or a function that makes either from options. */
export async function pluginsFrom(
  exported: unknown,
  options: object | undefined,
  host: PluginHost,
): Promise<readonly Plugin[]> {
  const isFactory = typeof exported === "function";
  const plugins: (Partial<Plugin> | undefined)[] = [isFactory ? await exported(options ?? {}, host) : exported].flat();
  if (!plugins.every((plugin) => typeof plugin?.name === "string")) {
    throw new Error("the module's default export must be a plugin, a list of them, or a function that returns either");
  }
  if (options && !isFactory) {
    throw new Error("it takes no options: for that, export a function that returns the plugin");
  }
  return plugins as Plugin[];
}
