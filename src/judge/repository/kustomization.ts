import type { Json } from "../../kube/json.ts";
import { objectIn, objectsIn, textsIn } from "./fields.ts";

/** What a kustomization reads. Each is a path from its folder, or a URL. */
export interface References {
  /** Manifests, and the folders of other kustomizations. */
  readonly resources: string[];
  readonly patches: string[];
  /** The settings of generators and transformers, which may name further files. */
  readonly plugins: string[];
  readonly data: string[];
  /** The folders of the charts that it inflates, and the repository of each, if it has one. */
  readonly charts: { readonly folder: string; readonly repository?: string }[];
}

export const KUSTOMIZATION_NAMES = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/** Also reads the settings of a built-in generator or transformer, which name files by the same keys. */
export function referencesOf(value: Json): References {
  const fields = objectIn(value);
  const named = (...keys: string[]): string[] => keys.flatMap((key) => textsIn(fields[key])).filter(isNotInline);
  const pathsIn = (...keys: string[]): string[] =>
    textsIn(keys.flatMap((key) => objectsIn(fields[key]).map(({ path }) => path)));
  const generators = [fields, ...objectsIn(fields.configMapGenerator), ...objectsIn(fields.secretGenerator)];
  const charts = objectsIn(fields.helmCharts);
  const home = objectIn(fields.helmGlobals).chartHome ?? "charts";
  return {
    resources: named("resources", "bases", "components"),
    patches: [
      ...named("patchesStrategicMerge", "patches", "paths"),
      ...pathsIn("patches", "patchesJson6902"),
      ...textsIn([fields.path]),
    ],
    plugins: named("generators", "transformers", "validators"),
    data: [
      ...named("crds", "configurations"),
      ...pathsIn("replacements"),
      ...textsIn([objectIn(fields.openapi).path]),
      ...generators.flatMap(({ files }) => textsIn(files).map((file) => file.replace(/^[^=/]*=/, ""))),
      ...generators.flatMap(({ envs, env }) => [...textsIn(envs), ...textsIn([env])]),
      ...charts.flatMap((chart) => [...textsIn([chart.valuesFile]), ...textsIn(chart.additionalValuesFiles)]),
    ],
    charts: charts.map(({ name, repo }) => ({ folder: `${home}/${name}`, repository: textsIn([repo])[0] })),
  };
}

/** The patches that are commented out, as Kubebuilder's projects have them. They are no whole objects either. */
export function dormantPatchesOf(text: string): string[] {
  let isAmongPatches = false;
  return text.split("\n").flatMap((line) => {
    const key = /^(?:#\s*(?=patches|resources|bases|components))?(\w+):/.exec(line)?.[1];
    if (key) isAmongPatches = key.startsWith("patches");
    const file = isAmongPatches && /^\s*#[#\s]*(?:-\s+path:|path:|-)\s+["']?([\w./-]+)/.exec(line)?.[1];
    return file && /\.(?:ya?ml|json)$/.test(file) ? [file] : [];
  });
}

/** The settings of generators and transformers that are written in the kustomization itself. */
export function inlinePluginsOf(value: Json): string[] {
  const { generators, transformers, validators } = objectIn(value);
  return [generators, transformers, validators].flatMap(textsIn).filter((text) => !isNotInline(text));
}

/** A URL, or one of the short forms for a Git repository. */
export function isRemote(reference: string): boolean {
  return /^(?:[a-z][a-z\d+.-]*:\/\/|git::|[\w.-]+@[\w.-]+[:/]|github\.com[:/])/i.test(reference);
}

function isNotInline(text: string): boolean {
  return !text.includes("\n") && !text.startsWith("{");
}
